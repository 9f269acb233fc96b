"""PDF: from the lines on its pages back to running text."""

"""What the lines of a text show: headings, page numbers and running heads."""

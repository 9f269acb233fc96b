"""HTML, as a web page and as the pages of an EPUB."""

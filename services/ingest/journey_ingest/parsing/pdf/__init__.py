"""PDF: words become lines, lines become paragraphs and tables, and those an outline."""

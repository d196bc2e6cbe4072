"""Files of text: Markdown, HTML, plain text, and slices of a textbook as JSON."""

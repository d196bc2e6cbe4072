"""What the lines of all pages add up to: paragraphs, headings, notes and their order."""

"""The one reader of Word files and web pages, for lectures, questions and objectives alike."""

"""Reading the slides and pages that are all picture, by a language model or by OCR."""

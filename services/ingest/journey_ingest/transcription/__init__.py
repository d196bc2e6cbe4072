"""Reading a document's pictures, by a language model or by OCR."""

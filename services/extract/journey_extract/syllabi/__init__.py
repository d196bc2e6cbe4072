"""Class sessions and learning objectives, from syllabi and from any other document."""

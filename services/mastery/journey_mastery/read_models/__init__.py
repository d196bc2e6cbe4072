"""What mastery keeps of students, items and exams."""

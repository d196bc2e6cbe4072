"""What exams asks of mastery: the next practice item, and what is known of a course's items."""

"""The copy of each course's terms and sections, which enrolments follow."""

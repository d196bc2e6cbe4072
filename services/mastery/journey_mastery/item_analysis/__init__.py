"""What students' answers say of items."""

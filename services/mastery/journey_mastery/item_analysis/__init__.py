"""What students' answers say of items: difficulty, discrimination, miskeys and IRT."""

"""From a passage to an accreditation standard: every link, and who approved it."""

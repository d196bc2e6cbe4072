"""What is taught and tested, against the USMLE outline."""

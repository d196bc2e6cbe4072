"""Questions as people type them, in Word or in plain text. Aiken is one form."""

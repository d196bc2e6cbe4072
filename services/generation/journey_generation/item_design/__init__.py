"""Evidence-centred design: task shells, misconception categories and proficiency variables."""

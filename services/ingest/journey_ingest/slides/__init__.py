"""Pictures of slides and pages: who may see which, and rendering them once."""

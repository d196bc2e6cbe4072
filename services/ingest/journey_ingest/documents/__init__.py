"""A course's documents: uploading, versions, status and withdrawal."""

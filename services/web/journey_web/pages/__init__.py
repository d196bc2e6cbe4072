"""A module for each part of the app. Its templates are in the folder of the same name."""

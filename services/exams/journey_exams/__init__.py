"""Items reach students."""

"""The starter vocabulary of medical terms."""

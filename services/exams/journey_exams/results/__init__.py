"""Scores, feedback, rulings on questions, and releasing results to students."""

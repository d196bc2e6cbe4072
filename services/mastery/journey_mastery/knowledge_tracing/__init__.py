"""The models that follow a student from answer to answer, and fitting them each night."""

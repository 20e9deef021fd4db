"""Learners' training mistakes, beside those of the best halfspace."""

"""The learning models: what the adversary chooses, and what counts as a failure."""

"""How many examples a learner needs."""

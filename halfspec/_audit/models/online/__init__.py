"""The online model, in which the adversary chooses a sequence."""

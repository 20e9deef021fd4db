"""The PAC model, in which the adversary chooses a distribution."""

"""The exact oracles on users' own data: solving, certifying and checking."""

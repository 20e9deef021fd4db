"""How claims are checked and reported. What each is checked on is in `evidence`."""

"""The audit: search for a distribution that breaks a guarantee, confirm it, and shrink it."""

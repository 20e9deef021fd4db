"""The regression gate for other implementations."""

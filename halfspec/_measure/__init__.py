"""The jobs that measure, and judge nothing: the gap and the tradeoff."""

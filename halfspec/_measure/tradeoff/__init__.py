"""More data, less time: the examples and seconds that each learner needs as n grows."""

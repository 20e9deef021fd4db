"""The three ways to hand over a learner, behind one `Adapter`."""

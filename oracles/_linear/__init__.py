"""The engines for halfspaces over ℝⁿ. Floats propose, and whole numbers decide."""

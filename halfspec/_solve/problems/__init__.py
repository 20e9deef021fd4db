"""The problems that the oracles solve."""

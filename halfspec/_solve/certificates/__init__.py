"""Certificates. To trust `halfspec check`, read `checking` and what it imports from here."""

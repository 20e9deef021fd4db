"""The root of the errors. It is here because every other layer may import `spec`."""


class HalfspecError(Exception):
    """The base class of every error that halfspec defines."""

"""How an oracle declines to answer."""

from halfspec.spec.errors import HalfspecError


class OracleError(HalfspecError, RuntimeError):
    """An engine gave up, crashed, or gave an answer that did not survive its check."""


class LostWorkError(OracleError):
    """A cluster could not finish the tasks of a search. The bounds so far still hold."""


class TooLargeError(HalfspecError, ValueError):
    """The input is past the stated limit of the engine that was asked for."""

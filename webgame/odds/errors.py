"""The errors for a question about odds that goes unanswered."""

from webgame.rules.errors import InputError


class TooHeavy(InputError):
    """The question is too large to solve. Asking again will not help."""


class Busy(Exception):
    """The worker cannot take the question now. Asking again soon may help."""

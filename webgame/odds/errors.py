"""Why a question about odds may go unanswered."""

from webgame.rules.errors import InputError


class TooHeavy(InputError):
    """A question past the stated bound. Asking again will not help."""


class Busy(Exception):
    """The worker cannot take the question now. Asking again soon may help."""

"""What the workshop refuses."""

from webgame.rules.errors import InputError


class NoSuchPack(InputError):
    """A link to no pack, or to no part of one."""


class EditRefused(InputError):
    """A change that cannot be made."""


class EditConflict(InputError):
    """A change from a page that is out of date, which could overwrite another page's work."""

"""The errors that a request to a group can raise."""

from webgame.rules.errors import InputError


class Outsider(InputError):
    """The group does not exist, or this is no member of it. The two must look alike."""

    def __init__(self) -> None:
        super().__init__(
            "There is no group here that you belong to. To join one, ask its game master for "
            "the invitation. To come back on this device, open your private link."
        )


class Missing(InputError):
    """Something that the group does not hold."""


class Forbidden(InputError):
    """Something that this member may not do or see."""


class Refused(InputError):
    """A request that is allowed in general, but not as things stand."""

"""Why a group's request can fail."""

from webgame.rules.errors import InputError


class Outsider(InputError):
    """No such group, or not a member of it. The two must look alike."""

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

"""What a player takes to another device, and the signed token that carries it in a link.

A token, version 1, is `1`, then `_Packed` as deflated MessagePack in base64, a dot and the
signature. It never expires, as merging it can lower nothing.
"""

import zlib
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Self

import msgspec
from itsdangerous import BadData, base64_decode, base64_encode

from webgame.daily.history import DailyHistory, SavedRound, Score
from webgame.play.solo import Tally
from webgame.rules.errors import Unreadable
from webgame.web.middleware.sessions import signer_for

MAX_TOKEN = 830
"""With an address of 90 characters, that is a QR code of at most 101 squares a side."""

_VERSION = b"1"
_PURPOSE = "transfer"


class _Packed(msgspec.Struct, array_like=True):
    """Scores are in three columns, and each day is the gap from the last, as that deflates best."""

    runs: list[tuple[int, int]]
    best: int
    zone: str
    gaps: list[int]
    won: list[int]
    finished: list[int]
    entries: dict[int, dict[str, SavedRound]]
    tallies: dict[str, list[int]]


@dataclass(frozen=True)
class Transfer:
    history: DailyHistory = field(default_factory=DailyHistory)
    """The streak, the score of each date, and the rounds that travel with their moves."""
    tallies: dict[str, Tally] = field(default_factory=dict)
    """By game."""

    @property
    def is_empty(self) -> bool:
        return not (self.history.runs or self.history.scores or self.tallies)

    def token(self) -> str:
        history, days = self.history, sorted(self.history.scores)
        packed = _Packed(
            history.runs,
            history.best,
            history.zone,
            [day - before for before, day in pairwise([0, *days])],
            [history.scores[day].won for day in days],
            [history.scores[day].finished for day in days],
            history.entries,
            {game_id: list(tally) for game_id, tally in self.tallies.items()},
        )
        data = zlib.compress(msgspec.msgpack.encode(packed), 9)
        return signer_for(_PURPOSE).sign(_VERSION + base64_encode(data)).decode()

    @classmethod
    def read(cls, token: str) -> Self:
        """The signature is checked before anything is inflated or parsed."""
        if len(token) > MAX_TOKEN:
            raise Unreadable(f"This link is too long: its code has at most {MAX_TOKEN} characters.")
        try:
            signed = signer_for(_PURPOSE).unsign(token.encode("ascii"))
        except (BadData, UnicodeError):
            raise Unreadable(
                "This link is damaged, or was made by another site. Perhaps only part of it was "
                "copied. Nothing was changed: make a new link on your other device."
            ) from None
        if not signed.startswith(_VERSION):
            raise Unreadable("This link was made by a later release. Nothing was changed.")
        packed = msgspec.msgpack.decode(zlib.decompress(base64_decode(signed[1:])), type=_Packed)
        scores = zip(accumulate(packed.gaps), map(Score, packed.won, packed.finished), strict=True)
        history = DailyHistory(
            entries=packed.entries,
            scores=dict(scores),
            runs=packed.runs,
            best=packed.best,
            zone=packed.zone,
        )
        known = len(Tally._fields)
        return cls(
            history, {game: Tally(*counts[:known]) for game, counts in packed.tallies.items()}
        )

    def with_history(self, history: DailyHistory, today: int) -> Self:
        """Adds as much of a diary as fits in a link."""
        transfer = replace(self, history=history.finished_part(today))
        while len(transfer.token()) > MAX_TOKEN and transfer.history.shrink():
            pass
        return transfer

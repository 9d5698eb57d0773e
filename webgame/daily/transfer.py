"""What a player takes to another device, and the signed token that carries it in a link.

A token, version 2, is `2`, then `_Packed` as deflated MessagePack in base64, a dot and the
signature. In version 1, a round has no `table_day`. A token never expires, as merging it can
lower nothing.
"""

import zlib
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Self

import msgspec
from itsdangerous import BadData, Signer, base64_decode, base64_encode

from webgame.daily.history import DailyHistory, SavedRound, Score
from webgame.play.solo import Tally
from webgame.rules.errors import Unreadable

MAX_TOKEN = 830
"""The longest token. With an address of 90 characters, its QR code is 101 squares a side."""

_VERSION = b"2"


class _Packed(msgspec.Struct, array_like=True):
    """A transfer as a token holds it: scores in columns, and days as gaps, to deflate well."""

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
    """The solo tallies, by game."""

    @property
    def is_empty(self) -> bool:
        return not (self.history.runs or self.history.scores or self.tallies)

    def token(self, signer: Signer) -> str:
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
        return signer.sign(_VERSION + base64_encode(data)).decode()

    @classmethod
    def read(cls, token: str, signer: Signer) -> Self:
        """Reads a token, checking its signature before anything is inflated or parsed."""
        if len(token) > MAX_TOKEN:
            raise Unreadable(f"This link is too long: its code has at most {MAX_TOKEN} characters.")
        try:
            signed = signer.unsign(token.encode("ascii"))
        except (BadData, UnicodeError):
            raise Unreadable(
                "This link is damaged, or was made by another site. Perhaps only part of it was "
                "copied. Nothing was changed: make a new link on your other device."
            ) from None
        if not signed.startswith((b"1", _VERSION)):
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

    def with_history(self, history: DailyHistory, today: int, signer: Signer) -> Self:
        """Adds as much of a history as fits in a link."""
        transfer = replace(self, history=history.finished_part(today))
        while len(transfer.token(signer)) > MAX_TOKEN and transfer.history.shrink():
            pass
        return transfer

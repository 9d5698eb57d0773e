"""The sources that a new pack can start from."""

from functools import cache
from pathlib import Path

from webgame.adventures.format.reader import VERSION, read_adventure
from webgame.adventures.library import SHIPPED
from webgame.adventures.story import Adventure
from webgame.packs.model import UNTITLED

EMPTY = f'format = {VERSION}\ntitle = "{UNTITLED}"\n'


def starters() -> dict[str, str]:
    """The small example and each shipped adventure, by name."""
    files = Path(__file__).with_name("example.toml"), *sorted(SHIPPED.glob("*.toml"))
    return {file.stem: file.read_text("utf-8") for file in files}


@cache
def starter_stories() -> dict[str, Adventure]:
    """The same as read, to describe them. The cache of drafts would soon drop them."""
    return {name: read_adventure(source.encode()) for name, source in starters().items()}

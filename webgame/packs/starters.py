"""The sources that a new pack can start from."""

from pathlib import Path

from webgame.adventures.format.reader import VERSION
from webgame.adventures.library import SHIPPED
from webgame.packs.model import UNTITLED

EMPTY = f'format = {VERSION}\ntitle = "{UNTITLED}"\n'


def starters() -> dict[str, str]:
    """The small example and each shipped adventure, by name."""
    files = Path(__file__).with_name("example.toml"), *sorted(SHIPPED.glob("*.toml"))
    return {file.stem: file.read_text("utf-8") for file in files}

"""Packs for tests, and their making without the editor."""

from tests.adventures.stories import edited
from webgame.packs.model import Pack

REEF = """
format = 2
title = "The Reef"
author = "Mo"
text = "Salt and *rust*."

[weapons]
harpoon = "Harpoon: RRB bolts"
knife = "Knife: RB"
sword = "Sword: RB"

[opponents]
crab = "Giant crab: B2 B3 R4"
eels = "Eels: B1 B1 R2"

[items.rum]
name = "Rum"
use = { hp = 3 }

[items.chart]
name = "Sea chart"
text = "Wet, but legible."

[characters.diver]
name = "Mara"
text = "Holds her breath."
hp = 13
skill = 2
weapon = ["harpoon"]
items = ["rum", "chart"]
"""
"""A pack with no story."""


def of_size(title, count):
    """A pack with so many weapons, opponents and items."""
    lines = ["format = 2", f'title = "{title}"', "[weapons]"]
    lines += [f'w{n} = "{title} gun {n}: {"R" * (n % 3 + 1)}B"' for n in range(count)]
    lines += ["[opponents]"]
    lines += [f'o{n} = "{title} rat {n}: B1 B{n % 6 + 1} R3"' for n in range(count)]
    lines += [f'[items.i{n}]\nname = "{title} thing {n}"' for n in range(count)]
    return "\n".join(lines) + "\n"


class Published:
    """A pack on an app, as its author has it."""

    def __init__(self, app, source=REEF):
        self.packs = app.extensions["packs"]
        self.key = self.packs.create(source)
        pack = self.packs.change(self.key, Pack.with_draft_published)
        self.id, self.slug, self.draft_slug = pack.id, pack.slug, pack.draft_slug
        self.url, self.story_url = f"/packs/{pack.id}", f"/adventures/{pack.slug}"

    def edit(self, *swaps):
        self.packs.change(self.key, lambda pack: pack.edited(edited(pack.draft, *swaps), "Edit"))

    def publish(self, *swaps):
        self.edit(*swaps)
        self.packs.change(self.key, Pack.with_draft_published)

    def unpublish(self):
        self.packs.change(self.key, Pack.unpublished)

    def delete(self):
        self.packs.delete(self.id)

    def use(self, client):
        assert client.get(self.url).status_code == 200
        return self

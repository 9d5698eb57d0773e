"""Scraps of HTML that a panel repeats many times. As macros they took a third of each move."""

from functools import lru_cache

from markupsafe import Markup

_PIPS = (
    "M4.3 4.6a1.7 1.7 0 1 1 2.5 1.5c-.6.3-.8.6-.8 1.2M6 9.1h0",  # A question mark.
    "M6 6h0",
    "M9 3h0M3 9h0",
    "M9 3h0M6 6h0M3 9h0",
    "M3 3h0M9 3h0M3 9h0M9 9h0",
    "M3 3h0M9 3h0M6 6h0M3 9h0M9 9h0",
    "M3 3h0M9 3h0M3 6h0M9 6h0M3 9h0M9 9h0",
)


@lru_cache(maxsize=512)
def die(face: int, style: str = "", label: object = "") -> Markup:
    """A face of 0 is not rolled yet. With a label the die is read out; without, it is art."""
    spoken = (
        Markup('role="img" aria-label="{}"').format(label)
        if label
        else Markup('aria-hidden="true"')
    )
    classes = " ".join(filter(None, ("die", style, "" if face else "blank")))
    svg = Markup('<svg class="{}" viewBox="0 0 12 12" {}><path d="{}"/></svg>')
    return svg.format(classes, spoken, _PIPS[face])


def bar(share: float) -> Markup:
    """Filled to a share from 0 to 1. It is SVG because the CSP allows no style attribute."""
    fill = f'<rect width="{100 * float(share):.1f}%" height="100%" rx="5"/>'
    return Markup(f'<svg class="bar" aria-hidden="true">{fill}</svg>')


@lru_cache(maxsize=2048)
def move_attributes(value: str, more: str, key: object) -> Markup:
    shortcut = Markup(' aria-keyshortcuts="{}"').format(key) if key != "" else ""
    return Markup('name="move" value="{}"{}{}').format(value, more, shortcut)


@lru_cache(maxsize=16)
def suggestions(entries: tuple[str, ...]) -> Markup:
    return Markup().join(Markup('<option value="{}"></option>').format(entry) for entry in entries)

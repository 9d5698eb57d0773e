"""The checks of legibility find each kind of fault, and nothing else."""

import pytest

from e2e.legibility import cut_off, small_text

LONG = "A line of text that is far too long for the room it has on a narrow phone"


@pytest.mark.parametrize(
    "html",
    [
        '<p style="font-size: 11px">Small</p>',
        '<div style="scale: .5"><p>Small</p></div>',
        '<div style="transform: scale(.5)"><p>Small</p></div>',
        '<svg width="50" viewBox="0 0 100 50"><text y="20" font-size="20">Small</text></svg>',
        '<style>::placeholder { font-size: 9px }</style><input placeholder="Small">',
        '<style>p::after { content: "Small"; font-size: 9px }</style><p>Fine</p>',
    ],
)
def test_small_text_is_found(page, html):
    page.set_content(f"<!doctype html>{html}")
    assert [fault.endswith("Small") for fault in small_text(page)] == [True]


@pytest.mark.parametrize(
    "html",
    [
        f'<p style="white-space: nowrap">{LONG}</p>',
        f'<p style="white-space: nowrap; overflow: hidden; text-overflow: ellipsis">{LONG}</p>',
        f'<div style="height: 20px; overflow: hidden"><p style="margin: 0">{LONG}</p></div>',
        f'<input placeholder="{LONG}">',
        f'<select style="width: 100px"><option>{LONG}</select>',
        f'<svg width="100"><text y="20">{LONG}</text></svg>',
    ],
)
def test_text_that_is_cut_off_is_found(page, html):
    page.set_content(f"<!doctype html>{html}")
    assert cut_off(page)[-1].endswith(LONG[:40])


def test_hidden_and_scrollable_text_is_no_fault(page):
    page.set_content(
        f'<!doctype html><p style="white-space: nowrap; overflow: auto"><b>{LONG}</b></p>'
        '<p hidden style="font-size: 5px">Hidden</p>'
        '<p style="clip-path: inset(50%); font-size: 5px">Read out</p>'
        f'<input value="{LONG}">'
    )
    assert small_text(page) == cut_off(page) == []

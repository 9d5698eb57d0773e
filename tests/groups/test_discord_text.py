"""Pasted addresses, how they are stored, and users' text in a message."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.groups.discord_stand_in import ADDRESS, ID, TOKEN
from tests.groups.party import KEY
from tests.server import ROOT
from webgame.groups.discord.address import WebhookAddress, read_address
from webgame.groups.discord.encryption import decrypt, encrypt
from webgame.groups.discord.markup import count_that_fit, escaped
from webgame.rules.errors import Unreadable

PATH = f"/api/webhooks/{ID}/{TOKEN}"
THREAD = "987654321098765432"


@pytest.mark.parametrize(
    "pasted",
    [
        ADDRESS,
        f" {ADDRESS}\u00a0\r\n",
        f"<{ADDRESS}>",
        f'"{ADDRESS}"',
        f"`{ADDRESS}`",
        f"\ufeff{ADDRESS}\u200b",
        f"{ADDRESS}/",
        f"{ADDRESS}/github",
        f"{ADDRESS}?wait=false",
        f"https://discordapp.com{PATH}",
        f"https://ptb.discord.com{PATH}",
        f"https://canary.discordapp.com{PATH}",
        f"Https://Discord.com{PATH}",
        f"http://discord.com{PATH}",
        f"discord.com{PATH}",
        ADDRESS.replace("/api/", "/api/v9/"),
    ],
)
def test_an_address_is_read_as_people_paste_it(pasted):
    address = read_address(pasted)
    assert address.path == f"/api/v10/webhooks/{ID}/{TOKEN}?wait=true"
    assert TOKEN not in repr(address)


def test_a_thread_is_kept():
    address = read_address(f"{ADDRESS}?wait=true&thread_id={THREAD}")
    assert address.path.endswith(f"{TOKEN}?wait=true&thread_id={THREAD}")


@pytest.mark.parametrize(
    ("pasted", "advice"),
    [
        ("", "starts with"),
        (TOKEN, "starts with"),
        (f"https://discord.com.elsewhere.invalid{PATH}", "starts with"),
        (f"https://discord.com@elsewhere.invalid{PATH}", "starts with"),
        (f"https://elsewhere.invalid/{ADDRESS}", "starts with"),
        (f"https://notdiscord.com{PATH}", "starts with"),
        (f"https://cdn.discord.com{PATH}", "starts with"),
        (f"https://discord.com:8443{PATH}", "starts with"),
        (f"https://d\u0456scord.com{PATH}", "starts with"),
        (f"https://di\u017fcord.com{PATH}", "starts with"),
        (f"http://127.0.0.1{PATH}", "starts with"),
        (f"ftp://discord.com{PATH}", "starts with"),
        (f"https://discord.com/channels/{ID}/{THREAD}", "not to a webhook"),
        ("https://discord.gg/abcdef", "not to a webhook"),
        (ADDRESS[:-50], "cut short"),
        (f"{ADDRESS}/../../../users/@me", "something added"),
        (f"{ADDRESS}/messages/{THREAD}", "something added"),
        (f"{ADDRESS}\r\nHost: elsewhere.invalid", "something added"),
        (f"{ADDRESS} {ADDRESS}", "something added"),
        (ADDRESS.replace(ID, "\u0661" * 18), "something added"),
        (f"{ADDRESS}?thread_id=general", "thread"),
        (f"{ADDRESS}?thread_id=", "thread"),
        (f"{ADDRESS}?thread_id={THREAD}&thread_id={ID}", "thread"),
    ],
)
def test_anything_else_is_refused_without_being_repeated(pasted, advice):
    with pytest.raises(Unreadable, match=advice) as refusal:
        read_address(pasted)
    assert refusal.value.field == "address"
    assert TOKEN[:10] not in str(refusal.value)


def test_a_stored_address_opens_only_with_its_key_and_in_its_group():
    address = WebhookAddress(ID, TOKEN, THREAD)
    stored = encrypt(KEY, "group", address)
    assert TOKEN[:6].encode() not in bytes.fromhex(stored)
    assert decrypt(KEY, "group", stored) == address
    assert decrypt(b"another key", "group", stored) is None
    assert decrypt(KEY, "another group", stored) is None


def test_an_address_stored_in_version_1_still_opens():
    stored = json.loads((ROOT / "tests/fixtures/webhook-1.json").read_bytes())["stored"]
    assert decrypt(KEY, "group", stored) == WebhookAddress("1", "t")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Ann won “The vault”: it’s open, at last!", "Ann won “The vault”: it’s open, at last!"),
        ("@everyone <@&123> <#1>", r"\@everyone \<\@&123\> \<\#1\>"),
        ("[a](https://b.example)", r"\[a\]\(https\:\/\/b\.example\)"),
        ("discord.gg/abc", r"discord\.gg\/abc"),
        ("||a|| ~~b~~ :c:", r"\|\|a\|\| \~\~b\~\~ \:c:"),
        ("-# a\n> b\u2028# c", r"\-\# a \> b \# c"),
        ("1. a", r"1\. a"),
    ],
)
def test_what_discord_would_act_on_is_escaped(text, sent):
    assert escaped(text) == sent


@given(st.text("a1 \n\\*_~`<>[]()#+-.:!/=", min_size=1).filter(str.strip))
def test_a_markdown_parser_finds_only_the_text(text):
    start, inline, _ = MarkdownIt().enable("strikethrough").parse(escaped(text))
    assert start.type == "paragraph_open"
    assert [(part.type, part.content) for part in inline.children] == [
        ("text", " ".join(text.split()))
    ]


@pytest.mark.parametrize("char", "a*🎲")
def test_any_one_line_fits_a_message(char):
    line = escaped(char * 5000)
    assert count_that_fit([line]) == 1
    assert re.fullmatch(rf"(\\?{re.escape(char)})+…", line)


def test_lines_fit_up_to_the_last_character():
    assert count_that_fit(["a" * 1000, "b" * 999, "c"]) == 2
    assert count_that_fit(["a" * 1000, "b" * 1000]) == 1
    assert count_that_fit(["a" * 1000, "🎲" * 500]) == 1

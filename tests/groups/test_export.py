import csv
import io
import json
from functools import partial

import pytest

from tests.groups.party import KEY
from webgame.groups import export, links
from webgame.rules.record import Record


def reader(party):
    return partial(party.groups.reading, party.gwen.credentials)


def exported(party):
    return "".join(export.as_json(reader(party)))


def test_the_export_holds_everything_but_the_ways_in(party):
    played = party.ann.finish(party.ann.attempt_at(party.send(tolerance=10))).attempt
    text = exported(party)
    held = json.loads(text)

    assert (held["version"], held["group"]["zone"]) == (2, "Europe/London")
    assert [member["nickname"] for member in held["members"]] == ["Gwen", "Ann", "Bob"]
    assert held["members"][1]["sheet"]["weapon"] == ["Sword: RB"]
    assert held["challenges"][0]["options"]["tolerance"] == 10
    results = {row["nickname"]: row for row in held["results"]}
    assert Record.read(results["Ann"]["record"]).status == results["Ann"]["result"]
    assert (results["Ann"]["headline"], results["Bob"]["result"]) == (played.headline, "waiting")
    assert [f"{row['nickname']} {row['text']}" for row in held["log"]] == party.log()
    ann = party.ann.member
    for secret in (links.invitation(KEY, party.group), links.private_link(KEY, ann), ann.nonce):
        assert secret not in text


@pytest.mark.parametrize("master_plays", [True])
def test_the_export_does_not_show_the_game_master_dice_that_they_have_still_to_play(party):
    anns = party.ann.finish(party.ann.round("23")).attempt
    (row,) = json.loads(exported(party))["results"]
    assert (row["result"], row["record"], row["headline"]) == ("lost", None, None)
    party.gwen.finish(party.gwen.round("23"))
    assert [row["record"] for row in json.loads(exported(party))["results"]] == [anns.record] * 2


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_cell_of_the_csv_is_a_formula(party, delimiter):
    for nickname in ("=1+1", "+1", "-2", "@SUM(A1)", "＝1", 'a;=1+1;"', 'Zoë, "Z"'):
        party.join(nickname)
    party.send(title="=HYPERLINK(A1);=2")
    cells = []
    for name in export.PARTS:
        out = io.StringIO("".join(export.as_csv(name, reader(party))), newline="")
        assert out.read(1) == "\ufeff"
        cells += [cell for row in csv.reader(out, delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]
    if delimiter == ",":
        assert {"'=1+1", 'Zoë, "Z"'} <= set(cells)

"""What a group posts to Discord, and what becomes of each answer. Tests move the clock."""

import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import timedelta
from threading import Barrier

import pytest

from tests.groups.discord_stand_in import (
    ADDRESS,
    HANG,
    HANG_UP,
    ID,
    TOKEN,
    Reply,
    StandIn,
    client_for,
)
from tests.groups.party import KEY, Party
from tests.hosting.manual import program
from webgame.groups import drafts, limits, membership, ranking
from webgame.groups.discord import manage, outbox
from webgame.groups.discord.address import read_address
from webgame.groups.discord.client import DiscordClient, connection_to_discord
from webgame.groups.discord.poster import DiscordPoster
from webgame.groups.model import SENT
from webgame.groups.transactions import Groups
from webgame.storage import key_check

SENT_LINE = "Gwen sent “The vault door” to everyone."
OTHER_ADDRESS = ADDRESS.replace(ID, ID[::-1])


@pytest.fixture
def discord():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def poster(groups, solvers, discord):
    return DiscordPoster(groups, solvers, discord.client)


@pytest.fixture
def flush(poster, clock, discord):
    """Lets time pass until nothing more is sent, and gives the lines that reached the channel."""

    def flush(seconds=outbox.GAP):
        known = len(discord.lines)
        clock.now += seconds
        while poster.post_next():
            clock.now += outbox.GAP
        return discord.lines[known:]

    return flush


@pytest.fixture
def party(party, flush, discord):
    """A party whose first message is out of the way."""
    party.gwen.does(manage.connect, ADDRESS)
    assert flush()
    discord.requests.clear()
    discord.posts.clear()
    return party


def status(party):
    return party.gwen.reads(manage.current).status


def test_the_first_message_is_as_discord_documents_and_holds_no_history(groups, flush, discord):
    party = Party(groups)
    party.send()
    for _ in range(2):
        party.gwen.does(manage.connect, ADDRESS)
        flush()
    ((path, headers, message),) = discord.requests
    assert path == f"/api/v10/webhooks/{ID}/{TOKEN}?wait=true"
    assert headers["Content-Type"] == "application/json"
    assert headers["User-Agent"].startswith("DiscordBot (http")
    assert message == {"content": party.log()[-1], "allowed_mentions": {"parse": []}, "flags": 4}
    assert message["content"].startswith("Gwen connected “Thursday night” to Discord")


def test_challenges_and_their_results_are_posted_together_and_nothing_else(party, flush, discord):
    challenge = party.send(same_dice=True)
    party.join("Cy")
    party.ann.finish(party.ann.round("lockpick"))
    party.bob.finish(f"{party.bob.id}-free")
    result = party.ann.finish(party.ann.attempt_at(challenge)).attempt
    assert flush() == [
        "Gwen sent “The vault door” to everyone, on the same dice.",
        f"Ann {result.outcome} “The vault door”.",
    ]
    assert len(discord.posts) == 1
    assert flush() == []


def test_turns_and_the_end_of_a_fight_are_posted_and_no_draft_secret_or_sheet_is(
    party, flush, dice
):
    party.gwen.does(drafts.save, party.plan(title="A draft"))
    outcomes = {"win": ("A secret door.", "Key")}
    fight = party.send("combat", title="Rat", opponent="R6", turns="ready", outcomes=outcomes)
    party.ann.finish(party.ann.attempt_at(fight))
    party.deal(None, "-1 hp")
    party.gwen.does(membership.remove, party.bob.id)
    assert flush() == [
        "Gwen sent “Rat” to everyone, as a party fight.",
        "Ann struck the last target in “Rat”.",
        "The party won “Rat”.",
    ]


def test_nicknames_and_titles_stay_text(party, flush):
    party.gwen.does(membership.rename, "# @everyone")
    party.send(title="**[a](http://b.invalid)**")
    assert flush() == [
        r"\# \@everyone sent “\*\*\[a\]\(http\:\/\/b\.invalid\)\*\*” to everyone.",
    ]


def test_a_long_backlog_is_split_and_keeps_its_order(party, flush, discord):
    with party.groups.writing(party.ann.credentials) as tx:
        for number in range(250):
            tx.announce("rolled.", "roll")
            tx.announce(f"sent {'🎲' * 20} {number}", SENT)
    assert [int(line.split()[-1]) for line in flush()] == list(range(250))
    assert 1 < len(discord.requests) == len(discord.posts) < 10


def test_lines_more_than_a_day_old_are_passed_over(party, flush, clock):
    party.send(title="Stale")
    clock.now += 24 * 3600 + 1
    party.send()
    assert flush() + flush() == [SENT_LINE]


def test_standings_come_once_after_the_groups_midnight_as_the_site_ranks(
    party, flush, clock, discord
):
    clock.set("2026-07-01T22:50Z")  # Ten to midnight in London.
    party.ann.finish(party.ann.round("lockpick"))
    party.ann.finish(party.ann.round("23"))
    late = party.bob.round("lockpick")
    party.bob.move(late)
    clock.set("2026-07-01T23:14Z")
    party.bob.finish(late)
    assert flush() == []

    heading, *rows = flush(60)
    assert heading == "**Thursday night: the daily of Wednesday 1 July**"
    with party.groups.reading(party.ann.credentials) as tx:
        assert not tx.store.unreviewed(tx.group.id)
        day = tx.today - timedelta(1)
        ranked = ranking.between(tx, tx.store.members(tx.group.id), day, day)[:2]
    for row, (place, member, wins, played, _) in zip(rows, ranked, strict=True):
        assert row.startswith(rf"{place}\. {member.nickname} won {wins} of {played}")
    assert discord.requests[0].message["flags"] == 4 + 4096
    assert flush(3600) == flush(24 * 3600) == []


def test_standings_say_when_a_round_is_still_open(party, flush):
    party.ann.finish(party.ann.round("23"))
    party.bob.move(party.bob.round("lockpick"))
    assert flush(6 * 3600)[1:] == [
        r"1\. Ann won 0 of 1",
        "Not every round is finished and scored, so this may still change.",
    ]


def test_the_standings_of_a_full_group_fit_one_message(party, flush, discord):
    for number in range(limits.MEMBERS - 3):
        party.join(f"{number:*>40}")
    party.add_past_rounds(days=1, newest=0)
    flush(6 * 3600)
    _, *rows, rest = discord.posts[0].split("\n")
    assert rows[0].endswith("of 4, and mistakes cost 20% of a win")
    assert rest == f"…and {limits.MEMBERS - len(rows)} more."


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (Reply(429, {"retry_after": 64.57, "global": False}), 65),
        (Reply(429, {"retry_after": 1336.57}, {"Retry-After": 1337}), 1337),
        (Reply(429, "<html>", {"Retry-After": 3600}), 3600),
        (Reply(429, {"retry_after": "nan"}, {"Retry-After": "soon"}), 60),
        (Reply(502, "<html>"), 5),
        (Reply(503, {}, {"Retry-After": 30}), 30),
        (Reply(403, "error code: 1010"), 5),
    ],
)
def test_a_message_that_was_not_taken_waits_as_long_as_asked_and_is_sent_again(
    party, poster, flush, discord, reply, seconds
):
    discord.replies.append(reply)
    party.send()
    assert poster.post_next()
    assert flush(seconds - 0.5) == []
    assert flush(0.5) == [SENT_LINE]
    assert (len(discord.requests), status(party)) == (2, "posted")


def test_a_used_up_allowance_is_waited_out_before_it_earns_a_429(party, poster, flush, discord):
    limit = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 29.5}
    discord.replies.append(Reply(200, {}, limit))
    party.send(title="First")
    assert poster.post_next()
    party.send()
    assert flush(29) == []
    assert flush(1) == [SENT_LINE]


@pytest.mark.parametrize("is_global", [True, False])
def test_only_a_global_limit_holds_up_other_groups(party, poster, flush, discord, is_global):
    discord.replies.append(Reply(429, {"retry_after": 100, "global": is_global}))
    party.send()
    assert poster.post_next()
    Party(party.groups).gwen.does(manage.connect, OTHER_ADDRESS)
    assert len(flush(90)) == (not is_global)
    flush(10)
    assert len(discord.lines) == 2


def test_retries_slow_down_while_discord_is_unreachable(party, poster, flush, clock, discord):
    party.send()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        poster.client = client_for(closed.getsockname()[1])
        for pause in (5, 10, 20, 40, 80, 160, 320, 640, 900, 900):
            assert poster.post_next()
            clock.now += pause - 1
            assert not poster.post_next()
            clock.now += 1
    assert status(party) == "failed"
    poster.client = discord.client
    assert flush() == [SENT_LINE]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (HANG_UP, "unconfirmed"),
        (Reply(504), "unconfirmed"),
        (Reply(400, {"code": 200000}), "rejected"),
    ],
)
def test_a_message_that_may_have_arrived_or_never_will_is_not_sent_again(
    party, flush, discord, reply, expected
):
    discord.replies.append(reply)
    party.send(title="First")
    flush()
    assert status(party) == expected
    party.send()
    assert flush(600) == [SENT_LINE]


def test_an_answer_that_never_comes_is_given_up_on(party, poster, discord):
    discord.replies.append(HANG)
    poster.client = client_for(discord.server_port, timeout=1)
    party.send()
    assert poster.post_next()
    assert status(party) == "unconfirmed"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(404, {"code": 10015}), "gone"),
        (Reply(401, {"code": 50027}), "gone"),
        (Reply(400, {"code": 10003}), "gone"),
        (Reply(400, {"code": 220001}), "needs_thread"),
    ],
)
def test_a_webhook_that_cannot_work_is_left_alone_until_one_is_saved(
    party, flush, discord, reply, expected
):
    discord.replies.append(reply)
    for _ in range(2):
        party.send()
        flush(3600)
    assert (len(discord.requests), status(party)) == (1, expected)
    party.gwen.does(manage.connect, ADDRESS)
    assert len(flush()) == 1


@pytest.mark.parametrize("code", [301, 302, 307, 308])
def test_no_redirect_is_followed(party, poster, discord, code):
    with StandIn() as other:
        elsewhere = {"Location": f"http://127.0.0.1:{other.server_port}/"}
        discord.replies.append(Reply(code, "", elsewhere))
        party.send()
        assert poster.post_next()
    assert (len(discord.requests), other.requests, status(party)) == (1, [], "failed")


def test_the_real_connection_is_to_discord_and_trusts_no_other_certificate(tmp_path):
    pem = tmp_path / "self-signed.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *make.split(), "-keyout", pem, "-out", pem], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)

    connection = connection_to_discord()  # It is not yet connected.
    assert (connection.host, connection.port) == ("discord.com", 443)
    with StandIn(tls) as impostor:
        connection.host, connection.port = impostor.server_address
        answer = DiscordClient("", lambda: connection).post(read_address(ADDRESS), "Hello", False)
    assert "CERTIFICATE_VERIFY_FAILED" in answer.cause
    assert (answer.status, impostor.requests) == ("failed", [])


def test_with_a_new_dice_key_nothing_is_sent(party, location, clock, solvers, discord):
    party.send()
    with party.groups.database.transaction("exclusive") as connection:
        key_check.keep(connection, b"a new key")
    with closing(Groups(location, b"a new key", clock)) as groups:
        DiscordPoster(groups, solvers, discord.client).post_next()
    assert (discord.requests, status(party)) == ([], "wrong_key")


def test_workers_that_race_post_each_message_once(party, location, clock, solvers, discord):
    """Each has its own connections, and all have seen that the message is due before any claims."""
    workers, rounds = 4, 8
    together = Barrier(workers, timeout=60)

    class Racing(Groups):
        def open_group(self, group_id, mode):
            if mode == "write" and self.first_write:
                self.first_write = False
                together.wait()
            return super().open_group(group_id, mode)

    def race(poster):
        poster.groups.first_write = True
        return poster.post_next()

    with ExitStack() as stack, ThreadPoolExecutor(workers) as pool:
        own = [stack.enter_context(closing(Racing(location, KEY, clock))) for _ in range(workers)]
        posters = [DiscordPoster(groups, solvers, discord.client) for groups in own]
        for number in range(rounds):
            party.send(title=f"Door {number}")
            assert sum(pool.map(race, posters)) == 1
            clock.now += outbox.GAP
        party.ann.finish(party.ann.round("23"))
        clock.now += 6 * 3600
        assert sum(pool.map(race, posters)) == 1
    assert discord.posts[:-1] == [f"Gwen sent “Door {n}” to everyone." for n in range(rounds)]
    assert "Ann won 0 of 1" in discord.posts[-1]


def test_moves_go_on_while_a_post_hangs_and_no_other_worker_overtakes_it(
    party, poster, flush, discord
):
    discord.replies.append(HANG)
    challenge = party.send()
    with ThreadPoolExecutor() as pool:
        posting = pool.submit(poster.post_next)
        assert discord.hanging.wait(60)
        try:
            result = party.ann.finish(party.ann.attempt_at(challenge)).attempt
            assert flush(30) == []
            assert not posting.done()
        finally:
            discord.released.set()
    flush()
    sent, ended = discord.lines
    assert sent == SENT_LINE
    assert ended.startswith(f"Ann {result.outcome} “The vault door”")


def test_a_worker_that_dies_loses_its_message_and_the_others_go_on(party, flush):
    party.send(title="Lost")
    assert outbox.claim(party.groups, party.group.id)
    party.send()
    assert flush(outbox.CLAIM_SECONDS) == [SENT_LINE]


@pytest.mark.parametrize(
    ("change", "arguments", "later"),
    [
        (manage.connect, [OTHER_ADDRESS], 1),
        (manage.disconnect, [], 0),
        (membership.delete_group, ["Thursday night"], 0),
    ],
)
def test_a_late_answer_does_not_undo_the_game_masters_change(
    party, poster, flush, discord, monkeypatch, change, arguments, later
):
    def change_meanwhile(*message):
        monkeypatch.undo()
        party.gwen.does(change, *arguments)
        return discord.client.post(*message)

    monkeypatch.setattr(discord.client, "post", change_meanwhile)
    discord.replies.append(Reply(502))
    party.send()
    assert poster.post_next()
    assert len(flush(60)) == later
    assert all(ID[::-1] in request.path for request in discord.requests[1:])


def test_a_group_whose_message_raises_holds_up_no_other(party, flush, monkeypatch, caplog):
    def next_message(tx, webhook, real=outbox.next_message):
        assert tx.group.id != party.group.id
        return real(tx, webhook)

    other = Party(party.groups)
    other.gwen.does(manage.connect, OTHER_ADDRESS)
    flush()
    monkeypatch.setattr(outbox, "next_message", next_message)
    party.send(title="Broken")
    other.send()
    assert flush() == [SENT_LINE]
    assert len(caplog.records) == 1

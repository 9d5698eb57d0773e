"""Correcting a typed roll, undoing a way to play on, and remembering one's own dice."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games import OPTIONS, new_games
from tests.site import View
from webgame.adventures.saves import Save
from webgame.play.progress import Policy, Progress
from webgame.rules.errors import InputError

LOCK = "/play/lockpick?tolerance=50"
OWN, SERVERS = Policy(b"key", "solo", own_dice=True), Policy(b"key", "solo")


def hand(view):
    return [button["data-face"] for button in view.soup.select(".hand button")]


@pytest.mark.parametrize("htmx", [True, False])
@pytest.mark.parametrize("area", ["play", "embed"])
def test_the_latest_typed_roll_can_be_corrected(client, area, htmx):
    view = View.visit(client, f"/{area}/lockpick?roller=own", htmx).press("roll", typed="44")
    view = view.press("a4").press("d4").press("roll", typed="61")
    asking = view.press("Correct roll")
    assert (asking.stamp, asking.soup.select_one("#faces")["value"]) == (view.stamp, "6 1")
    assert hand(asking.press("Cancel")) == ["6", "1"]

    refused = asking.press("Enter", typed="67")
    assert (refused.status, refused.stamp, hand(refused)) == (422, view.stamp, ["6", "1"])
    corrected = refused.press("Enter", typed="6 2")
    assert (hand(corrected), len(corrected.soup.select(".cells .die"))) == (["6", "2"], 2)
    assert hand(corrected.press("Correct roll").press("Enter", typed="33")) == ["3", "3"]


def test_a_correction_drops_the_moves_on_the_old_faces_but_the_same_faces_drop_nothing(client):
    hinted = View.visit(client, "/play/23?roller=own").press("roll", typed="3641").press("hint")
    assert hinted.press("Correct roll").press("Enter", typed="1 4 6 3").stamp == hinted.stamp
    corrected = hinted.press("Correct roll").press("Enter", typed="2356")
    assert len(corrected.soup.select(".tiles .die")) == 4


def test_a_correction_that_ends_the_game_counts_once_and_is_final(client):
    view = View.visit(client, "/play/mutantor?target=10&roller=own").press("roll", typed="123")
    won = view.press("Correct roll").press("Enter", typed="661")
    assert (won.outcome, won.words(".tally")) == ("won", "Won 1 · Lost 0")
    assert view.post(stamp=won.stamp, do="correct", typed="111").status == 422


def test_a_roll_that_scored_itself_in_the_free_roller_takes_its_mutation_back(client):
    view = View.visit(client, "/play/mutantor?mode=free&roller=own").press("roll", typed="333")
    corrected = view.press("Correct roll").press("Enter", typed="332")
    assert corrected.words(".genes").startswith("No mutations")


def test_switching_to_own_dice_does_not_make_a_servers_roll_correctable(client):
    View.visit(client, f"{LOCK}&roller=own").press("roll", typed="44").press("a4").press("d4")
    rolled = View.visit(client, f"{LOCK}&roller=server").press("roll")
    own = View.visit(client, f"{LOCK}&roller=own")
    assert not own.soup.select("[value=correct]")
    refused = own.post(do="correct", typed="11")
    assert (refused.status, hand(refused)) == (422, hand(rolled))


@pytest.mark.parametrize("game", OPTIONS)
def test_no_mix_of_rolls_undos_and_corrections_erases_a_servers_roll(game):
    @settings(max_examples=25)
    @given(new_games(game), st.randoms(use_true_random=True))
    def play(record, random):
        progress, dealt = Progress(record, "seed"), record.text
        for _ in range(60):
            if progress.record.result:
                return
            state, policy = progress.record.state, random.choice([OWN, SERVERS])
            faces = "".join(random.choices("123456", k=state.dice_wanted or random.randint(1, 6)))
            try:
                match random.choice(["undo", "correct", "correct", "on", "on"]):
                    case "undo":
                        progress = progress.undo()
                    case "correct":
                        progress = progress.corrected(OWN, faces)
                    case _ if state.moves:
                        progress = progress.tap(random.choice(state.moves), policy)
                    case _:
                        progress = progress.tap("roll", policy, faces)
                        dealt = progress.record.text if policy is SERVERS else dealt
            except InputError:
                continue
            progress = Progress.load(progress.dump())
            assert progress.record.text.startswith(dealt)

    play()


def test_an_adventures_typed_roll_can_be_corrected_but_not_after_a_save(client):
    view = View.visit(client, "/adventures/final-notice?roller=own").press("wren")
    while not (lock := view.soup.select_one(".choice.game-lockpick")):
        view = view.press(view.soup.select_one("[name=choice]:not([disabled])")["value"])
    view = view.press(lock["value"]).press("roll", typed="61")
    assert hand(view.press("Correct roll").press("Enter", typed="62")) == ["6", "2"]
    saved = client.get("/adventures/final-notice/save")
    assert len(saved.json["run"]["seat"]) == 4
    assert not Save.read(saved.data).run.progress.typed_roll


@pytest.mark.parametrize("htmx", [True, False])
def test_undo_leads_back_to_the_last_result_until_the_first_move(client, htmx):
    url = "/play/mutantor?target=9&roller=own"
    won = View.visit(client, url, htmx).press("roll", typed="444")
    back = won.press("Clear mutations").press("Undo")
    assert (back.words(".verdict"), back.words(".genes")) == ("Endured with 12", "Mutated 4")
    assert back.words(".tally") == "Won 1 · Lost 0"
    rolled = back.press("Play on").press("roll", typed="123")
    assert rolled.post(do="undo").status == 422


def test_going_back_and_on_again_deals_the_same_dice_and_reports_no_result(client):
    ended = View.visit(client, "/embed/lockpick").play_out()
    fresh = ended.press("Play again")
    back = fresh.press("Undo")
    assert not back.soup.select("[data-result]")
    assert hand(back.press("Play again").press("roll")) == hand(fresh.press("roll"))


def test_my_own_dice_is_remembered_everywhere_but_in_embeds_and_shared_links(client):
    def is_own(url):
        return bool(View.visit(client, url).soup.select("#faces"))

    def flip(url):
        View.visit(client, View.visit(client, url).soup.select_one(".switch")["href"])

    flip("/play/23")
    assert [is_own(url) for url in (LOCK, "/play/mutantor")] == [True, True]
    assert hand(View.visit(client, LOCK).press("roll", typed="52")) == ["5", "2"]
    assert [is_own(url) for url in ("/embed/23", "/daily/2024-02-29/23")] == [False, False]
    assert "roller" not in View.visit(client, LOCK).words("#link")
    story = View.visit(client, "/adventures/final-notice").press("wren")
    assert story.words(".switch").startswith("My own dice: on")
    flip("/adventures/final-notice")
    assert not is_own("/play/23")
    assert [is_own(url) for url in ("/play/23?roller=own", "/play/23")] == [True, False]

"""A gamebook's page, read back as a reader would, against the story that the engine plays."""

import re
from collections import Counter
from itertools import chain, product

import pytest
from bs4 import BeautifulSoup

from tests.adventures.stories import FAIR, MANUAL, MILL
from tests.printing.samples import EVERY_KEY
from tests.site import View, make_app
from webgame.adventures.dice_table import dice_table
from webgame.adventures.effects import Effects
from webgame.adventures.format.reader import read_adventure
from webgame.adventures.library import SHIPPED
from webgame.adventures.outcomes import apply_outcomes
from webgame.adventures.run import Run
from webgame.adventures.story import DEATH
from webgame.play.sheet import Sheet
from webgame.rules.twentythree.search import Goal, can_make
from webgame.web.views.adventures.markdown import markdown

STORIES = {path.stem: path.read_text("utf-8") for path in SHIPPED.glob("*.toml")}
STORIES |= {"lot": EVERY_KEY, "mill": MILL, "fair": FAIR}


def words(element):
    return " ".join(element.get_text().split())


def plain(text):
    return words(BeautifulSoup(markdown(text), "html.parser"))


def turns(element):
    return [int(link.text) for link in element.select("a.turn")]


def rolls_in(span, dice):
    first, _, last = span.partition("–")
    every = ("".join(roll) for roll in product("123456", repeat=dice))
    return [roll for roll in every if span and first <= roll <= (last or first)]


class Reader:
    """Follows every way through a book from section 1, checking each against the story."""

    def __init__(self, soup, story):
        self.soup, self.story = soup, story
        self.sections = {int(s.select_one(".number").text): s for s in soup.select(".passage")}
        self.places, self.visited, self.boxes = {}, set(), {}
        self.conditions, self.ticks = [], []

    def open(self, number):
        self.visited.add(number)
        return self.sections[number]

    def told(self, section):
        """A section's own text, without its heading and instructions."""
        parts = section.find_all(recursive=False)[1:]
        return " ".join(words(part) for part in parts if not part.get("class"))

    def place(self, number, name):
        known = name in self.places
        assert self.places.setdefault(name, number) == number
        if known:
            return
        section = self.open(number)
        if deck := self.story.decks.get(name):
            self.deck(section, deck)
            return
        page = self.story.page(name)
        assert (words(section.h3), self.told(section)) == (
            f"{number} {page.title}",
            plain(page.text),
        )
        for line, aside in zip(section.select(".aside"), page.asides, strict=True):
            self.conditions.append((words(line), aside.needs))
            assert self.told(self.open(*turns(line))) == plain(aside.text)
        if name in self.story.endings:
            assert words(section.select_one(".the-end")).startswith("Victory") == page.victory
            return
        lines = section.select(".choices > li")
        offered = section.select_one(".offer")
        assert bool(offered) == (0 < page.offer < sum(not c.always for c in page.choices))
        choices = sorted(page.choices, key=lambda choice: bool(offered) and choice.always)
        if offered:
            assert f"you have {page.offer} choice" in words(offered)
            labels = [words(line.select_one(".roll")) for line in lines]
            assert [label == "Always" for label in labels] == [c.always for c in choices]
            self.fair([label for label in labels if label != "Always"], words(offered))
        for line, choice in zip(lines, choices, strict=True):
            self.choice(line, choice)

    def fair(self, spans, instructions):
        dice = int(re.search(r"oll (\d) di", instructions)[1])
        again = re.search(r"(?:again for|Ignore) ([\d–]+)", instructions)
        rolls = [rolls_in(span, dice) for span in spans]
        assert len(set(map(len, rolls))) == 1
        covered = Counter(sum(rolls, rolls_in(again[1] if again else "", dice)))
        assert list(covered.values()) == [1] * 6**dice

    def deck(self, section, deck):
        assert len(section.select(".visits .box")) == deck.draw
        self.place(*turns(section.select_one(".onward")), deck.go)
        for row, scene in zip(section.select(".deal"), deck.scenes, strict=True):
            self.place(*turns(row), scene)
        if len(deck.scenes) > 1:
            self.fair(list(map(words, section.select(".roll"))), words(section))

    def choice(self, line, choice):
        assert words(line.select_one(".deed")) == choice.text
        self.conditions.append((" ".join(map(words, line.select(".condition"))), choice.needs))
        price = " ".join(map(words, line.select(".price")))
        self.orders(price.replace("Pay", "Lose"), choice.spend)
        assert not (choice.secret and line.select(".stakes, .orders"))
        ways = line.select(".way")
        if not choice.challenge:
            self.way(*ways, choice.win)
            return
        game = choice.challenge.game
        assert words(line.select_one(".game")) == f"Play {game.name}"
        self.settings(words(line.select_one(".settings")), choice.challenge.given)
        expected = dict.fromkeys((d.won, choice.outcome_at(d)) for d in game.degrees)
        assert len({words(way).partition(":")[0] for way in ways}) == len(expected)
        for way, (won, outcome) in zip(ways, expected, strict=True):
            assert words(way).startswith("Won" if won else "Lost")
            self.way(way, outcome)
        for event, (name, outcome) in zip(
            line.select(".event"), choice.events.items(), strict=True
        ):
            assert f"{name.upper()}: read" in words(event)
            self.outcome(*turns(event), outcome)

    def settings(self, text, given):
        for name, value in given.items():
            if name == "opponent":
                assert Counter(re.findall(r"\b[RB]\d\b", value)) <= Counter(text.split())
            elif name in ("target", "tolerance", "rolls", "pushes") and value:
                assert str(value) in re.findall(r"-?\d+", text.replace("−", "-"))

    def way(self, way, outcome):
        (number,) = turns(way)
        if self.sections[number].select_one("h3 + .visits") or self.is_page(number):
            assert not outcome.text
            assert outcome.effects.hp >= 0
            self.orders(" ".join(map(words, way.select(".orders"))), outcome.effects)
            self.place(number, outcome.go)
        else:
            assert not way.select(".orders")
            self.outcome(number, outcome)

    def is_page(self, number):
        return words(self.sections[number].h3) != str(number)

    def outcome(self, number, outcome):
        """Asks the engine what a character with each number of hit points would be told."""
        section = self.open(number)
        warning, last = section.select_one(".deadly"), section.select(".do")[-1]
        deadly = int(re.search(r"\d+", words(warning))[0]) if warning else 0
        for hp in {1, deadly or 1, deadly + 1, 99}:
            run = apply_outcomes(Run("", Sheet.read({"hp": hp}), ""), [outcome])
            told = plain("".join(self.story.texts[key] for key in run.report.texts))
            if hp <= deadly:
                assert not run.sheet.hp
                self.death(*turns(warning), told)
                continue
            assert self.told(section) == told
            if go := outcome.go if run.sheet.hp else DEATH:
                self.place(*turns(last), go)
            else:
                assert words(last).endswith("Go back.")
            orders = " ".join(map(words, last.select(".orders")))
            self.orders(orders, outcome.effects if run.sheet.hp else Effects())

    def death(self, number, told):
        if told:
            section = self.open(number)
            assert self.told(section) == told
            (number,) = turns(section)
        self.place(number, DEATH)

    def orders(self, text, effects):
        parts = re.split(r"\b(Lose|Gain|Tick) ", text)
        said = {"Lose": "", "Gain": "", "Tick": ""} | dict(
            zip(parts[1::2], parts[2::2], strict=True)
        )
        wanted = {"Lose": [], "Gain": []}
        units = {"hp": "hit", "max_hp": "max", "skill": "lock", "science": "sci", "score": "point"}
        for name, unit in units.items():
            if step := getattr(effects, name):
                wanted["Gain" if step > 0 else "Lose"].append(f"{abs(step)} {unit}")
        for verb, ammo, items, faces in [
            ("Gain", effects.ammo, effects.items, effects.mutations),
            ("Lose", effects.drop_ammo, effects.drop_items, effects.cure),
        ]:
            things = [f"{kind} ammo" for kind in ammo] + list(map(self.story.item_name, items))
            wanted[verb] += [t + f" ×{n}" * (n > 1) for t, n in Counter(things).items()]
            wanted[verb] += [f"mutation {face}" for face in faces]
        wanted["Gain"] += [weapon.notation for weapon in effects.weapon]
        for verb, things in wanted.items():
            assert bool(said[verb]) == bool(things)
            assert all(thing in said[verb] for thing in things), (text, things)
        letters = set(re.findall(r"box (\w)", said["Tick"]))
        self.ticks.append((letters, set(effects.marks)))

    def read(self):
        self.place(1, self.story.start)
        items = sorted(self.story.items.values(), key=lambda item: item.name.lower())
        for line, item in zip(self.soup.select(".items p"), items, strict=True):
            assert f"{item.name}. {item.text}".strip() in words(line)
            assert ("While you carry it" in words(line)) == bool(item.boost)
            if item.use:
                self.outcome(*turns(line), item.use)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "adventures").mkdir()
    for name, text in STORIES.items():
        (folder / f"adventures/{name}.toml").write_text(text, "utf-8")
    return make_app(folder).test_client()


def book_of(client, name):
    return View.visit(client, f"/print/gamebook/{name}").soup


@pytest.fixture(scope="module", params=STORIES)
def reader(request, client):
    found = Reader(book_of(client, request.param), read_adventure(STORIES[request.param].encode()))
    found.read()
    return found


def test_every_turn_leads_to_the_right_section_and_nothing_is_left_out(reader):
    story = reader.story
    assert list(reader.sections) == list(range(1, len(reader.sections) + 1))
    assert {*reader.places, DEATH} == {*story.scenes, *story.decks, *story.endings}
    assert len(set(reader.sections) - reader.visited) == (DEATH not in reader.places)
    links = reader.soup.select("a.turn")
    assert all(
        reader.soup.select_one(a["href"]) is reader.sections[int(a.text)] for a in links[:40]
    )


def test_each_mark_has_one_box_which_is_on_the_sheet(reader):
    letter = {min(marks): min(boxes) for boxes, marks in reader.ticks if len(marks) == 1}
    assert all(boxes == {letter[mark] for mark in marks} for boxes, marks in reader.ticks)
    assert sorted(letter.values()) == [box.text for box in reader.soup.select(".marks b")]
    for text, needs in reader.conditions:
        assert set(re.findall(r"box (\w) is ticked", text)) == {letter[m] for m in needs.marks}
        unless = needs.unless.marks if needs.unless else ()
        assert set(re.findall(r"box (\w) is empty", text)) == {letter[m] for m in unless}


def test_it_has_every_character_and_the_rules_of_just_its_games(reader):
    characters = reader.story.characters.values()
    for card, character in zip(reader.soup.select(".cast > li"), characters, strict=True):
        sheet = character.sheet
        things = [character.name, plain(character.text), f"{sheet.hp}, max {sheet.max_hp}"]
        things += [*sheet.weapon, *sheet.ammo, *map(reader.story.item_name, sheet.items)]
        assert all(str(thing) in words(card) for thing in things)
    games = {c.challenge.game for c in reader.story.choices if c.challenge}
    credits = {words(line) for line in reader.soup.select(".game-rules .source")}
    assert credits == {game.credit for game in games}


def test_the_sample_uses_every_key_in_the_manual():
    reference = MANUAL.partition("## Reference")[2].partition("### Limits")[0]
    cells = re.findall(r"^\| (`.*?) \|", reference, re.M)
    keys = {key for cell in cells for key in re.findall(r"`(\w+)`", cell)}
    assert len(keys) > 35
    assert {key for key in keys if not re.search(rf"\b{key}( =|\])", EVERY_KEY)} == set()


@pytest.mark.parametrize(
    "sentence",
    [
        "If you are Ann <u>Ash</u>, and box A is ticked, and you have at least 2 hit points, "
        "1 lock skill, 1 science and 5 points, read",
        "If you have Gun <s> or Oar, and you have mutation 3 or mutation 5, and you have pie ×2: "
        "Bribe <a>them</a> Pay shot ammo ×2, Brass <em>key</em> and pie.",
        "If you are not Ann <u>Ash</u>, and box C is empty, and you have less than 8 hit points, "
        "less than 3 lock skill, less than 4 science and less than 9 points, and you have no "
        "Gun <s>, Brass <em>key</em>, shot ammo or mutation 6: Beg",
        "Two columns, top plus bottom: 60 ± 7.",
        "Reach 9 in 2 rolls, with 1 push. Triples cost mutations.",
        "Make 11 from three dice, in whole numbers. A dead roll loses.",
        "Crab: B1 R2 You may hold strikes back.",
        "in 23: dice +1, to at most 5; you may use any of the dice.",
        "Lock skill1 Science2",
        "Mutations3 and 5",
    ],
)
def test_every_kind_of_condition_and_setting_is_put_in_words(client, sentence):
    assert sentence in words(book_of(client, "lot"))


def test_marks_are_never_named_and_an_authors_text_stays_text(client):
    book = book_of(client, "lot")
    assert not re.search("traitor|poisoned", str(book))
    assert not book.select("main :is(script, u, s, q, em, cold)")
    assert words(book.select_one(".front h2")) == "The <b>Lot</b>"


def test_the_order_is_shuffled_and_the_same_on_any_server(client):
    titles = [words(heading) for heading in book_of(client, "lot").select(".passage.long > h3")]
    assert titles == ["3 The <q>quay</q>", "4 Ship", "8 Shop", "13 Sunk", "23 Home"]


def test_dead_rolls_are_listed_for_each_puzzle_with_and_without_its_boosts(client):
    lists = {words(each.h3): words(each.p) for each in book_of(client, "lot").select(".lookup")}
    goal = Goal(11, use_all=True, fractions=False)
    puzzles = {
        "11 from three dice, in whole numbers": (3, goal),
        "11 from any of four dice, in whole numbers": (4, goal._replace(use_all=False)),
    }
    assert list(lists) == list(puzzles)
    for title, (dice, goal) in puzzles.items():
        for roll in product(range(1, 7), repeat=dice):
            listed = "".join(map(str, sorted(roll))) in lists[title].split()
            assert can_make(roll, goal) == (listed == ("except" in lists[title]))


@pytest.mark.parametrize("entries", [1, 2, 4, 6, 7, 24, 36, 37, 216, 217, 300])
def test_a_table_gives_each_entry_the_same_chance_and_every_roll_a_meaning(entries):
    table = dice_table(entries)
    rolls = [rolls_in(span, table.dice) for span in table.rolls]
    assert {len(some) for some in rolls} == {6**table.dice // entries}
    assert [*chain(*rolls), *rolls_in(table.again, table.dice)] == rolls_in("1–7", table.dice)

"""Sources of stories with a given shape."""

from random import Random

TOP = 'format = 2\ntitle = "A test"\nstart = "{start}"\n[characters.hero]\n'
VICTORY = '[endings.home]\ntext = "Home."\nvictory = true\n'


def story(routes, more="", words=0):
    """A story whose scenes lead where `routes` says. It starts at the first, and ends at `home`."""
    parts = [TOP.format(start=next(iter(routes))), VICTORY, more]
    for name, onward in routes.items():
        parts.append(f'[scenes.{name}]\ntext = "Here.{" word" * words}"\nchoices = [\n')
        parts += [f'{{ text = "{i}", go = "{go}" }},\n' for i, go in enumerate(onward.split())]
        parts.append("]\n")
    return "".join(parts)


def numbered(onward, count=300, **others):
    """A story in which scene `n` leads to those of `onward(n)`. Any past the last is `home`."""
    names = (" ".join(f"s{k}" if k < count else "home" for k in onward(n)) for n in range(count))
    return story({f"s{n}": each for n, each in enumerate(names)}, **others)


def shapes():
    """Stories of 300 scenes: an ordinary one, a line, a tree, and one with no order at all."""
    rng = Random(1)
    return {
        "braid": numbered(
            lambda n: [
                n + 1 + n % 2 * 2,
                n + 2,
                *[max(n - 7, 0)] * (n % 11 == 0),
                *[n + 1] * (n % 9 == 0),
            ],
            words=145,
        ),
        "line": numbered(lambda n: [n + 1]),
        "tree": numbered(lambda n: range(3 * n + 1, 3 * n + 4)),
        "tangle": numbered(lambda n: [n + 1, *rng.sample(range(300), 7)], words=110),
    }

import subprocess
import sys

import pytest
from click.testing import CliRunner

from webgame.cli import main


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ("1 4 6 6", 0, "(4 - 1 / 6) * 6"),
        ("1,4,6,6", 0, "(4 - 1 / 6) * 6"),
        ("3 3 8 8 --target 24", 0, "8 / (3 - 8 / 3)"),
        ("20 3 17 --use any", 0, "20 + 3"),
        ("1 4 6 6 --fractions no", 1, "No solution"),
        ("3 6 4 1 --answer 3x6+4+1", 0, "Right"),
        ("3 6 4 1 --answer 3x6+4-1", 1, "makes 21"),
        ("3 6 4 1 --answer 3^6", 2, "no powers"),
        ("1 2", 2, "three, four or five"),
        ("1 2 21", 2, "from 1 to 20"),
        ("1 2 3 --target 0", 2, "target: It must be a whole number from 1 to 999"),
        ("1 2 3 --tagret 5", 2, "--target"),
    ],
)
def test_solve(arguments, status, says):
    run = CliRunner().invoke(main, ["solve", *arguments.split()])
    assert run.exit_code == status
    assert says in (run.stderr if status == 2 else run.stdout)


def test_the_rules_and_the_odds_do_not_import_flask():
    check = "import sys, webgame.rules, webgame.odds; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

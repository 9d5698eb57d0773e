"""`webgame`, with the daily's and the sprint's clocks stopped at the time in DATA_DIR/now."""

import sys
from datetime import datetime
from pathlib import Path

from webgame.cli import main
from webgame.daily import dates
from webgame.sprint import clock

# Outside the guard, so that it also reaches workers that are spawned rather than forked.
file = Path(sys.argv[sys.argv.index("--data-dir") + 1], "now")
dates.now = lambda: datetime.fromisoformat(file.read_text())
clock.now = lambda: round(dates.now().timestamp() * 1000)

if __name__ == "__main__":
    main()

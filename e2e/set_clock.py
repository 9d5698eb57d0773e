"""`webgame`, with the daily's clock stopped at the time in the file `now` of its data folder."""

import sys
from datetime import datetime
from pathlib import Path

from webgame.cli import main
from webgame.daily import dates

# Outside the guard, so that it also reaches workers that are spawned rather than forked.
file = Path(sys.argv[sys.argv.index("--data-dir") + 1], "now")
dates.now = lambda: datetime.fromisoformat(file.read_text())

if __name__ == "__main__":
    main()

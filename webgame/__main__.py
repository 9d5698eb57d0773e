"""Runs the `webgame` command as `python -m webgame`."""

from webgame.cli import main

if __name__ == "__main__":
    main(prog_name="webgame")

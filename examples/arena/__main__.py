"""A twin-stick arena for one to four players."""

import argparse
import sys
from pathlib import Path

from ecs_input import DecodeError
from examples.arena import headless


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.arena", description=__doc__)
    parser.add_argument(
        "--headless", action="store_true", help="play a scripted match with no window"
    )
    parser.add_argument("--ticks", type=int, metavar="N", help="stop after N ticks (headless: 600)")
    file_options = parser.add_mutually_exclusive_group()
    file_options.add_argument("--record", type=Path, metavar="FILE", help="record the first match")
    file_options.add_argument("--replay", type=Path, metavar="FILE", help="play a recorded match")
    parser.add_argument("--profiles", type=Path, metavar="DIRECTORY", help="keep profiles here")
    options = parser.parse_args()
    if not options.headless:
        from examples.arena import window

        if screen := window.open_window():
            window.run_game(screen, options.profiles, options.record, options.replay, options.ticks)
            return
        print("There is no display, so the match is played headless.")
    if options.replay:
        print(headless.replay_match(options.replay))
    else:
        print(headless.play_match(600 if options.ticks is None else options.ticks, options.record))


try:
    main()
except (DecodeError, OSError) as error:
    sys.exit(str(error))

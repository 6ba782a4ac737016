"""Runs the benchmarks, and prints a Markdown table for each group, from its own process."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame

from benchmarks import timing

GROUPS = (
    "frames",
    "scenes",
    "interaction",
    "features",
    "motion",
    "matrix",
    "profiles",
    "drawing",
    "startup",
)


def format_time(value, unit):
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.1f} {unit}"


def iterate_table_lines(results):
    yield "| Work | Peer | Library | Peer's time | Speed-up |\n|---|---|--:|--:|--:|"
    for row in results:
        times = " | ".join(format_time(t, row.unit) for t in (row.library_time, row.peer_time))
        ratio = row.peer_time / row.library_time
        speed_up = f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x"
        yield f"| {row.work} | {row.peer} | {times} | {speed_up} |"


def print_group(group):
    pygame.init()
    pygame.display.set_mode((1280, 720))
    print(f"\n{group}: Python {platform.python_version()}, pygame-ce {pygame.ver}\n")
    results = import_module(f"benchmarks.{group}").run_benchmarks()
    for line in results if group == "matrix" else iterate_table_lines(results):
        print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", choices=GROUPS, help="default: all")
    parser.add_argument("--quick", action="store_true", help="fewer rounds, and rougher figures")
    arguments = parser.parse_args()
    if arguments.quick:
        timing.round_count = 1
    if len(arguments.groups) == 1:
        print_group(*arguments.groups)
        return
    # A tick looks for each kind of component that the process has ever created.
    for group in arguments.groups or GROUPS:
        options = ["--quick"] * arguments.quick
        subprocess.run([sys.executable, "-m", "benchmarks", group, *options], check=True)


main()

#!/usr/bin/env python3
"""Measure what real games do at two sizes. A ratio near 1 shows that an item's cost does not grow with the count."""
import argparse
import subprocess
from pathlib import Path

GAME = Path(__file__).resolve().parent / "cliffs"
SIZES = (10000, 100000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="keep the workloads whose name has one of these")
    parser.add_argument("--neap", default="build/neap", help="a release build of the player")
    options = parser.parse_args()

    def run(*args):
        line = [options.neap, "run", GAME, "--headless", "--", *map(str, args)]
        return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout

    print(f"{'ns an item, each frame':40}" + "".join(f"{size:>10}" for size in SIZES) + f"{'ratio':>10}")
    for name in sorted(run().splitlines()):
        if not options.words or any(word in name for word in options.words):
            small, large = (float(run(name, size)) for size in SIZES)
            print(f"{name:40}{small:10.0f}{large:10.0f}{large / small:10.2f}", flush=True)


if __name__ == "__main__":
    main()

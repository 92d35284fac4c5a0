#!/usr/bin/env python3
"""Measure what real games do at two sizes. A ratio near 1 shows that an item's cost does not grow with the count."""
import argparse
import os
import subprocess
import sys
from pathlib import Path

GAME = Path(__file__).resolve().parent / "cliffs"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="keep the workloads whose name has one of these")
    parser.add_argument("--neap", default="build/neap", help="a release build of the player")
    parser.add_argument("--sizes", type=int, nargs=2, default=(10000, 100000))
    options = parser.parse_args()

    def run(*args):
        """What it printed, and its peak memory in bytes."""
        line = [options.neap, "run", GAME, "--headless", "--", *map(str, args)]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{args} failed")
        return output, usage.ru_maxrss * 1024

    few, many = options.sizes
    print(f"{'ns an item in a frame, among':40}{few:>10}{many:>10}{'ratio':>8}{'p99/mean':>10}{'bytes each':>12}")
    for name in sorted(run()[0].splitlines()):
        if not options.words or any(word in name for word in options.words):
            (small, small_memory), (large, large_memory) = run(name, few), run(name, many)
            (low, unevenness), (high, _) = map(float, small.split()), map(float, large.split())
            each = (large_memory - small_memory) / (many - few)
            print(f"{name:40}{low:10.0f}{high:10.0f}{high / low:8.2f}{unevenness:10.2f}{each:12.0f}", flush=True)


if __name__ == "__main__":
    main()

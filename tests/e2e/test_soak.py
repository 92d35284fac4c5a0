"""The demo under random input, edits and scene changes: its memory stays flat.

NEAP_SOAK_FRAMES=1000000 ./dev test soak
"""

import os
import shutil
import statistics
import sys

import harness
from harness import ROOT, SANITIZED, Game, GameTest

FRAMES = int(os.environ.get("NEAP_SOAK_FRAMES", 6000 if SANITIZED else 200000))
ROUND_FRAMES = 2000

# What the last quarter of the run may hold beyond the second, in KiB. Caches fill over the first 50,000 frames, so the
# run is long enough for the second quarter to begin after that.
HEAP_SLACK, RESIDENT_SLACK = 500, 12000


class Soak(GameTest):
    def test_memory_stays_flat(self):
        harness.PATIENCE += FRAMES / 200
        game = Game(self.folder())
        for part in ("assets", "scripts"):
            shutil.copytree(ROOT / part, game / part)
        game.write("tests/soak_test.lua", (ROOT / "tests/demo/soak.lua").read_bytes())
        settings = {"ROUNDS": str(FRAMES // ROUND_FRAMES), "ROUND_FRAMES": str(ROUND_FRAMES)}
        printed = self.neap("test", game, cwd=game, env=settings).stdout

        samples = [line.split()[1:] for line in printed.splitlines() if line.startswith("sample")]
        self.assertEqual(len(samples), FRAMES // ROUND_FRAMES)
        if SANITIZED:
            return  # The sanitizer holds freed memory back, and looks for leaks itself.
        quarter = len(samples) // 4
        for name, slack, sizes in zip(("Lua heap", "resident"), (HEAP_SLACK, RESIDENT_SLACK), zip(*samples)):
            early, late = (statistics.median(map(int, sizes[at * quarter :][:quarter])) for at in (1, 3))
            print(f"{name}: {early:.0f} KiB, then {late:.0f} KiB", file=sys.stderr)
            self.assertLess(late - early, slack, f"{name}, in KiB after each round: {' '.join(sizes)}")

"""The demo as the real player runs it, and the program that makes its assets."""

import subprocess
import sys
import unittest

from harness import ROOT, SANITIZED, GameTest

WON = ROOT / "tests/demo/won.replay"


class Demo(GameTest):
    def test_the_recorded_playthrough_wins(self):
        """Hashes hold only on the build that made them, so the input is recorded again here, and must then match."""
        again = self.folder() / "again.replay"
        first = self.headless(ROOT, "--replay", WON, "--record", again, status=None)
        self.assertIn("Won in", first.stderr, "if the game was meant to change, run tests/demo/record.py")
        second = self.headless(ROOT, "--replay", again)
        self.assertIn("Won in", second.stderr)

    def test_it_is_played_and_left_in_a_window(self):
        window = self.window(ROOT)
        window.resize(320, 180)
        focused_button = (0xD8, 0x49, 0x4C)
        window.expect_pixel(70, 70, focused_button)
        window.click(104, 92)
        self.assertEqual(window.wait(), 0)
        self.assertNotIn("error", window.stderr)

    @unittest.skipIf(SANITIZED, "it runs no C")
    def test_the_assets_are_what_the_generator_makes(self):
        folder = self.folder()
        subprocess.run([sys.executable, ROOT / "tools/art/generate.py", folder], check=True)
        made = [path.relative_to(folder) for path in folder.rglob("*.*")]
        self.assertGreater(len(made), 30)
        self.assertEqual(
            [path for path in made if (folder / path).read_bytes() != (ROOT / "assets" / path).read_bytes()], []
        )

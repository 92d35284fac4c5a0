"""The example games draw without a complaint. Their own tests play them, but never ask for a picture."""

from harness import ROOT, GameTest


class Examples(GameTest):
    def test_each_scene_draws(self):
        for name in "shooter", "puzzle":
            game = ROOT / "examples" / name
            for scene in sorted(game.glob("assets/scenes/*.json")):
                with self.subTest(scene):
                    played = self.headless(game, "--scene", scene, "--screenshot", self.folder() / "a.png", frames=5)
                    self.assertEqual(played.stderr, "")

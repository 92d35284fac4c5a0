"""What a windowed run records, and F6."""

from harness import GameTest

# Ten frames a second make five seconds fifty frames. Each frame prints its number and all that it knows.
RUNNER = """
    local STEP = 1
    Main.jumps = Field.Int(0)
    function Main:PrePhysics()
      if Input.Pressed("space") then self.jumps = self.jumps + 1 end
      self.Transform.X = self.Transform.X + STEP
      print(Time.FrameCount, self.Transform.X, self.jumps, Input.Held("d"), Input.Mouse().X, math.random(), STEP)
    end
    function Main:OnGUI() Draw.Text(math.random() .. #Save.List(), { 0, 0 }) end
"""


def frames_of(text):
    return [line.split("\t") for line in text.splitlines()]


class Windowed(GameTest):
    def play(self, *arguments):
        self.saves = self.folder()
        self.played = self.game(main=RUNNER, settings={"FrameRate": 10})
        window = self.window(self.played, "--save-dir", self.saves, *arguments)
        window.expect("^1\t")
        return window

    def replay(self, *arguments, **options):
        return self.headless(self.played, "--replay", self.saves / "last.replay", *arguments, **options)

    def test_the_last_run_replays_headless(self):
        window = self.play()
        window.move(33, 20)
        window.key("space")
        window.expect("\t1\tfalse\t33\t")
        self.assertEqual(window.stop(), 0)
        self.assertEqual(self.replay().stdout, window.stdout)

    def test_no_reload_leaves_none(self):
        self.play("--no-reload").stop()
        self.assertEqual(list(self.saves.iterdir()), [])

    def test_edits_replay_only_when_asked_and_as_they_were(self):
        window = self.play()
        self.played.edit("scripts/Main.lua", "STEP = 1", "STEP = 0.25")
        window.expect(r"\.25\t")
        window.stop()
        self.played.write("scripts/Main.lua", 'error("the replay has its own copy")')
        refused = self.replay(status=2)
        self.assertIn("--replay-edits", refused.stderr)
        self.assertEqual(refused.stdout, "")
        self.assertEqual(self.replay("--replay-edits").stdout, window.stdout)

    def test_rewind_lands_five_seconds_back_with_the_edit_and_the_controls(self):
        window = self.play("--unthrottled")
        window.key("space")
        window.hold("d")
        window.expect("\t1\ttrue\t")
        self.played.edit("scripts/Main.lua", "STEP = 1", "STEP = 2")
        edited_at = int(window.expect(r"^(\d+)\t.*\t2$")[1])
        window.expect(f"^{edited_at + 55}\t")
        window.key("F7")
        window.release("d")
        self.played.edit("scripts/Main.lua", "STEP = 2", "STEP = 1000")
        window.key("F6")
        landed = int(window.expect_log(r"rewound to frame (\d+), keeping the edits to 1 file")[1])
        window.key("F7")
        window.wait_until(lambda: window.stdout.count(f"\n{landed + 2}\t") == 2, "two frames after the landing")
        window.key("space")
        window.expect("\t2\tfalse\t")
        window.stop()

        frames = frames_of(window.stdout)
        turn = next(i for i, frame in enumerate(frames) if int(frame[0]) != i + 1)
        self.assertEqual(landed, turn - 50)
        there, first_time, again = frames[landed - 1], frames[landed], frames[turn]
        self.assertEqual(again, [str(landed + 1), str(int(there[1]) + 1000), "1", "false", *first_time[4:6], "1000"])
        self.assertNotIn("not exact", window.stderr)
        self.assertEqual(frames_of(self.replay("--replay-edits").stdout), frames[:landed] + frames[turn:])

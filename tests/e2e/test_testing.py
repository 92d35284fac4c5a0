"""`neap test`: which cases run, what fails one, and what is reported."""

import signal

from harness import GameTest
from pictures import Picture


class Runner(GameTest):
    def run_tests(self, files, *arguments, passed, failed, **options):
        game = self.game(files, settings={"Autoload": ["assets/absent.json"], "Scene": "assets/absent.json"})
        result = self.neap("test", game, *arguments, status=0 if passed and not failed else 1, **options)
        self.assertEqual(result.stdout.splitlines()[-1], f"{passed} passed, {failed} failed")
        return result

    def test_a_failure_shows_its_place_its_cause_and_the_log(self):
        cases = """
            describe("outer", function()
              describe("inner", function()
                it("differs", function() Log.Info("a clue") Test.Equal({ hp = 2 }, { hp = 3 }) end)
              end)
              it("logs", function() Log.Error("nobody claims this") end)
              it("raises a table", function() error({}) end)
              it("passes", function() Log.Info("no clue") end)
            end)
        """
        output = self.run_tests({"tests/a_test.lua": cases}, passed=1, failed=3).stdout
        self.assertIn("FAIL  tests/a_test.lua: outer inner differs", output)
        self.assertIn("tests/a_test.lua:3: Test.Equal: at hp: expected 3, got 2", output)
        self.assertIn("a clue", output)
        self.assertIn("nobody claims this", output)
        self.assertNotIn("no clue", output)

    def test_the_file_runs_once_for_each_case(self):
        cases = 'print("top") it("same", function() print(1) end) it("same", function() print(2) end)'
        output = self.run_tests({"tests/a_test.lua": cases}, passed=2, failed=0).stdout
        self.assertEqual([line for line in output.splitlines() if len(line) < 4], ["top", "1", "top", "2"])

    def test_a_file_that_does_not_load_fails_and_the_others_run(self):
        files = {"tests/a_test.lua": "\nit(", "tests/b_test.lua": "it(1, 2)", "tests/c_test.lua": 'it("c", print)'}
        output = self.run_tests(files, passed=1, failed=2).stdout
        self.assertIn("tests/a_test.lua:1:", output)
        self.assertIn("tests/b_test.lua:1: it: name: expected a string", output)

    def test_the_filter_is_plain_text_in_the_file_or_the_names(self):
        files = {
            "tests/hero_test.lua": 'it("runs", print) it("jumps 100%", print)',
            "tests/deep/boss_test.lua": 'describe("against the hero", function() it("wins", print) end) it("x", error)',
        }
        self.run_tests(files, "--filter", "hero", passed=3, failed=0)
        self.run_tests(files, "--filter", "0%", passed=1, failed=0)
        self.assertIn("no case has 'h.ro'", self.run_tests(files, "--filter", "h.ro", passed=0, failed=0).stderr)

    def test_it_skips_helpers_and_games_within(self):
        files = {
            "tests/a_test.lua": 'it("a", function() Test.Equal(require "helpers.one", 1) end)',
            "tests/helpers/one.lua": "return 1",
            "tests/inner/assets/game.json": {},
            "tests/inner/tests/b_test.lua": 'it("b", error)',
        }
        self.run_tests(files, passed=1, failed=0)

    def test_finding_no_case_is_a_failure(self):
        self.assertIn("found no case", self.run_tests({}, passed=0, failed=0).stderr)
        self.run_tests({"tests/a_test.lua": "-- Nothing yet."}, passed=0, failed=0)

    def test_an_error_in_the_teardown_is_shown_and_fails_no_case(self):
        cases = """
            it("leaves", function() Scene.Scope:RegisterCleanup(function() error("too late") end) end)
            it("follows", function() Test.Equal(Test.Logs(), {}) end)
        """
        self.assertIn("too late", self.run_tests({"tests/a_test.lua": cases}, passed=2, failed=0).stderr)

    def test_it_leaves_nothing_on_the_disk(self):
        scratch = self.folder()
        cases = 'it("saves", function() assert(Save.Write("slot", {})) end)'
        self.run_tests({"tests/a_test.lua": cases}, passed=1, failed=0, env={"TMPDIR": str(scratch)})
        self.assertEqual([*scratch.iterdir(), *self.home.iterdir()], [])

    def test_a_signal_ends_a_stuck_case_and_leaves_nothing_either(self):
        scratch = self.folder()
        cases = (
            'it("a", function() for i = 1, 99 do Save.Write("s" .. i % 60, i) end print("saved") while 1 do end end)'
        )
        for how in (signal.SIGINT, signal.SIGTERM):
            player = self.start("test", self.game({"tests/a_test.lua": cases}), env={"TMPDIR": str(scratch)})
            player.expect("saved")
            self.assertEqual(player.stop(how), -how)
            self.assertEqual(list(scratch.iterdir()), [])

    def test_a_case_cannot_end_the_run(self):
        cases = 'it("exits", function() os.exit(0) end) it("quits", function() Game.Quit(4) Test.Step() end)'
        self.assertIn("a_test.lua:1: os.exit", self.run_tests({"tests/a_test.lua": cases}, passed=1, failed=1).stdout)

    def test_a_screenshot_goes_into_the_games_folder(self):
        cases = 'it("a", function() Test.Screenshot("shot.png") end)'
        game = self.game({"tests/a_test.lua": cases}, settings={"Background": "#102030"})
        self.neap("test", game, cwd=self.folder())
        self.assertEqual(Picture.from_png(game / "shot.png").count((16, 32, 48)), 320 * 240)

    def test_bad_settings_exit_with_2(self):
        game = self.game({"tests/a_test.lua": 'it("a", print)'}, settings={"Size": 3})
        self.assertIn("assets/game.json:3: Size", self.neap("test", game, status=2).stderr)

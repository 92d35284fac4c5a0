"""Every thread of the player at work in one run, which is what ThreadSanitizer needs to see."""

from harness import GameTest, silence

# ThreadSanitizer holds a signal back until the next call into the C library, so the endless loop makes one.
MAIN = """
    local WORD = "before"
    function Main:OnSimulate()
      print("begun")
      while true do
        Audio.Play("assets/beep.wav", { Pitch = 1.5 }).Volume = 0.5
        Audio.PlayMusic("assets/beep.wav"):Stop(0.05)
        print(self.Scope:Await(Jobs.Run("work", "echo", WORD)))
      end
    end
    function Main:PrePhysics()
      while Input.Pressed("space") do os.time() end
    end
"""


class Threads(GameTest):
    def test_workers_the_mixer_the_watcher_and_the_watchdog_work_side_by_side(self):
        files = {"assets/beep.wav": silence(), "scripts/work.lua": "return { echo = function(word) return word end }"}
        game = self.game(files, main=MAIN, settings={"Watchdog": 2})
        window = self.window(game, env={"LP_NUM_THREADS": "0"})  # Mesa's own threads look like races.
        window.expect("before")
        game.write("assets/beep.wav", silence()[:-2] + b"\1\0")
        game.edit("scripts/Main.lua", '"before"', '"after"')
        window.expect("after")
        window.key("space")
        window.expect_log("watchdog")
        window.key("F5")
        window.expect("begun")
        window.expect("after")
        self.assertEqual(window.stop(), 0)

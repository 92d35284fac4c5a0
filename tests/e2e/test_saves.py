"""Saves from one run to the next."""

from harness import NEAP, GameTest

MAIN = """
    function Main:OnSimulate()
      local size = tonumber(Game.Args[1])
      print(#(Save.Read("slot") or ""), Save.Write("slot", ("x"):rep(size)))
    end
"""


class Saves(GameTest):
    def test_a_write_that_finds_no_room_leaves_the_save_before_it(self):
        run = ["run", self.game(main=MAIN), "--headless", "--frames", 1, "--"]
        self.assertEqual(self.neap(*run, 10).stdout, "0\ttrue\n")
        cramped = self.neap("-c", 'ulimit -f 8 && exec "$0" "$@"', NEAP, *run, 100000, program="/bin/sh")
        self.assertRegex(cramped.stdout, "^10\tnil\t.*slot.save: cannot be written")
        self.assertEqual(self.neap(*run, 20).stdout, "10\ttrue\n")
        self.assertEqual(sorted(file.name for file in self.home.rglob("slot*")), ["slot.save", "slot.save.bak"])

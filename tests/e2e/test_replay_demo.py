"""Seeded runs of the demo, with random input, replay with the same hash in every frame, compiled or not."""

import json
import os
import random
import shutil
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, SANITIZED, Game, GameTest

# Starting the player and warming its compiler cost more than a run, so runs share a process.
PROCESSES = int(os.environ.get("NEAP_REPLAY_PROCESSES", 1 if SANITIZED else 5))
RUNS_EACH = 6 if SANITIZED else 20
FRAMES = int(os.environ.get("NEAP_REPLAY_FRAMES", 400))

START, FRAME = 1, 2
HEADER_BYTES = 16
IN_STEPS = 0x20
RIGHT, LEFT, SPACE, ENTER, ESCAPE, STICK_RIGHT = 79, 80, 44, 40, 41, 566
# Up and down are left out, since they lead to Quit.
CHANCES = {RIGHT: 0.04, LEFT: 0.015, SPACE: 0.1, ENTER: 0.05, ESCAPE: 0.002, STICK_RIGHT: 0.03}

RUNS = """
    if os.getenv("INTERPRET") then jit.off() end
    local Runs = Behaviour("Runs")
    Runs.Unscaled = true

    local STARTS = { 72, 840, 1240, 2000 }

    function Runs:OnSimulate()
      for run = 1, math.huge do
        math.randomseed(math.random(2 ^ 30))
        assert(Scene.Load(run %% 5 == 0 and "assets/scenes/title.json" or "assets/scenes/shore.json"))
        self.Scope:NextFrame()
        if STARTS[run %% 5] then Entity.Find("hero").Transform:Teleport(Vec2(STARTS[run %% 5], 120)) end
        for _ = 3, %d do self.Scope:NextFrame() end
        local hero = Entity.Find("hero")
        print(hero and hero.Transform.Position, Time.Now)
        self.Scope:NextFrame()
      end
    end

    return Runs
"""


def count(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + count(number // 128)


def random_input(template, seed, frames):
    """A replay that has input and no true hashes, made after one that has no frames. See engine/formats/replay.h."""
    game, _, texts = template[HEADER_BYTES + 2 : HEADER_BYTES + 2 + template[HEADER_BYTES + 1]].partition(b"\0\1")
    records = [(START, b"%s\0\1%d\0%s" % (game, seed, texts.partition(b"\0")[2]))]
    dice, held = random.Random(seed), dict.fromkeys(CHANCES, 0)
    for _ in range(frames):
        events = b""
        for code in [code for code, chance in CHANCES.items() if dice.random() < chance]:
            held[code] = dice.randrange(257) if code == STICK_RIGHT else 256 - held[code]
            events += bytes([IN_STEPS]) + count(code) + count(2 * held[code])
        records.append((FRAME, bytes(4) + events))

    file, checksum = [template[:HEADER_BYTES]], zlib.crc32(template[: HEADER_BYTES - 4])
    for kind, payload in records:
        record = bytes([kind]) + count(len(payload)) + payload
        checksum = zlib.crc32(record, checksum)
        file.append(record + struct.pack("<H", checksum & 0xFFFF))
    return b"".join(file)


class Demo(GameTest):
    def test_seeded_runs_replay_with_the_jit_on_and_off(self):
        game, files = Game(self.folder()), self.folder()
        for part in ("assets", "scripts"):
            shutil.copytree(ROOT / part, game / part)
        settings = json.loads((game / "assets/game.json").read_text())
        game.write("assets/game.json", {**settings, "Autoload": ["assets/runs.json", *settings.get("Autoload", [])]})
        game.write("assets/runs.json", {"Components": [{"Type": "Runs"}]})
        game.write("scripts/Runs.lua", RUNS % FRAMES)
        self.headless(game, "--frames", 0, "--record", files / "template")
        template = (files / "template").read_bytes()

        def play(seed):
            pressed, recorded = files / f"{seed}.input", files / f"{seed}.replay"
            pressed.write_bytes(random_input(template, seed, RUNS_EACH * FRAMES))
            first = self.headless(game, "--replay", pressed, "--record", recorded, status=3)
            self.assertEqual(first.stderr.count("error:"), 1, first.stderr)
            for variables in ({}, {"INTERPRET": "1"}):
                self.assertEqual(self.headless(game, "--replay", recorded, env=variables).stdout, first.stdout)
            return first.stdout.splitlines()

        with ThreadPoolExecutor(2) as pool:
            endings = [line for lines in pool.map(play, range(PROCESSES)) for line in lines]
        self.assertEqual(len(endings), PROCESSES * RUNS_EACH)
        self.assertGreater(len(set(endings)), 0.9 * len(endings))

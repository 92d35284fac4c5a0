"""Seeded runs of the demo, with random input, replay with the same hash in every frame, compiled or not."""

import json
import os
import random
import shutil
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, SANITIZED, Game, GameTest

RUNS = int(os.environ.get("NEAP_REPLAY_RUNS", 6 if SANITIZED else 100))
FRAMES = int(os.environ.get("NEAP_REPLAY_FRAMES", 400))

START, FRAME = 1, 2
HEADER_BYTES = 16
IN_STEPS = 0x20
RIGHT, LEFT, SPACE, ENTER, ESCAPE, STICK_RIGHT = 79, 80, 44, 40, 41, 566
# Up and down are left out, since they lead to Quit.
CHANCES = {RIGHT: 0.04, LEFT: 0.015, SPACE: 0.1, ENTER: 0.05, ESCAPE: 0.002, STICK_RIGHT: 0.03}

SWITCH = """
    if os.getenv("INTERPRET") then jit.off() end
    return Behaviour("Switch")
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
        game.write("assets/game.json", {**settings, "Autoload": ["assets/switch.json", *settings.get("Autoload", [])]})
        game.write("assets/switch.json", {"Components": [{"Type": "Switch"}]})
        game.write("scripts/Switch.lua", SWITCH)
        self.headless(game, "--frames", 0, "--record", files / "template")
        template = (files / "template").read_bytes()

        def run(seed):
            pressed, recorded = files / f"{seed}.input", files / f"{seed}.replay"
            pressed.write_bytes(random_input(template, seed, FRAMES))
            logged = self.headless(game, "--replay", pressed, "--record", recorded, status=3).stderr
            self.assertEqual(logged.count("error:"), 1, logged)
            self.assertIn(f"[frame {FRAMES}]", logged)
            self.headless(game, "--replay", recorded, env={"INTERPRET": "1"} if seed % 10 else {})
            return recorded.read_bytes()[-14:-10]

        with ThreadPoolExecutor(2) as pool:
            last_hashes = list(pool.map(run, range(RUNS)))
        self.assertEqual(len(set(last_hashes)), RUNS)

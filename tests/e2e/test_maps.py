"""Maps and sheets in a real window, and the limit on a map's size."""

import base64
import zlib

from harness import ROOT, GameTest

CELLS = (ROOT / "tests/contract/assets/cells.png").read_bytes()  # Red, green, blue and white, each 4 by 4.
MAP = """
    <map width="{side}" height="{side}" tilewidth="40" tileheight="40">
      <tileset firstgid="1" tilewidth="4" tileheight="4" tilerendersize="grid"><image source="cells.png"/></tileset>
      <layer name="ground">{data}</layer>
    </map>
"""
SHEET = '{ "frames": [{ "frame": { "x": 12, "y": 0, "w": 4, "h": 4 } }], "meta": { "image": "cells.png" } }'
SCENE = {
    "Entities": [
        {"Components": [{"Type": "Tilemap", "Map": "assets/map.tmx"}]},
        {
            "Position": [200, 100],
            "Components": [{"Type": "Sprite", "Size": [40, 40]}, {"Type": "Animator", "Sheet": "assets/sheet.json"}],
        },
    ]
}


class Maps(GameTest):
    def game_with(self, side, data):
        files = {"cells.png": CELLS, "map.tmx": MAP.format(side=side, data=data), "sheet.json": SHEET, "a.json": SCENE}
        return self.game({f"assets/{name}": text for name, text in files.items()}, settings={"Scene": "assets/a.json"})

    def test_a_saved_map_and_sheet_show_at_once_and_a_damaged_map_does_not(self):
        game = self.game_with(2, '<data encoding="csv">1,0,0,3</data>')
        window = self.window(game)
        window.expect_pixel(60, 60, (0, 0, 255))
        window.expect_pixel(200, 100, (255, 255, 255))
        game.edit("assets/map.tmx", "1,0,0,3", "1,0,0")
        window.expect_log("assets/map.tmx:3: .* has 3 tiles")
        game.edit("assets/map.tmx", "1,0,0", "1,0,0,2")
        game.edit("assets/sheet.json", '"x": 12', '"x": 0')
        window.expect_pixel(60, 60, (0, 255, 0))
        window.expect_pixel(200, 100, (255, 0, 0))

    def test_a_map_past_the_limit_keeps_the_game_from_starting(self):
        packed = base64.b64encode(zlib.compress(bytes(1000))).decode()
        game = self.game_with(100000, f'<data encoding="base64" compression="zlib">{packed}</data>')
        self.assertRegex(self.headless(game, frames=1, status=2).stderr, "assets/map.tmx:1: .*64 million tiles")

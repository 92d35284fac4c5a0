"""Turns the plans in this folder (shore.txt, title.txt) into Tiled maps, and paints the tiles that they need.

In a plan, # is rock, / and \\ are slopes and = is a plank. OBJECTS lists the other letters.
"""

import math
from pathlib import Path

import backdrop
from picture import INK, Picture, grid, noise, ramp, rgb, shade, to_json
from sprites import WOOD

TILE, COLUMNS = 16, 12
SAND = ramp("a8666a d9946f f2bf86 ffe3a8")
ROCK = ramp("1f1a3a 2a2248 382c58 4a3868 624878")
WEED = ramp("24586a 2f8a80 6cc79a")
CORAL = ramp("b8467a f07a94 ffc0b0")

# The prefab, how far above the foot of its cell its centre is, and its properties.
OBJECTS = {
    "H": ("hero", 8, {}),
    "o": ("pearl", 8, {}),
    "+": ("heart", 8, {}),
    "c": ("crab", 7, {"range": 24}),
    "u": ("urchin", 7, {}),
    "X": ("crate", 8, {}),
    "L": ("lift", 32, {"across": 144, "seconds": 2.5}),
    "i": ("lantern", 16, {}),
    "B": ("boss", 22, {}),
    "T": ("lighthouse", 70, {}),
}
NEIGHBOURS = ((0, 0), (0, -1), (-1, 0), (1, 0))
SLOPES = {"/": ((0, TILE), (TILE, 0), (TILE, TILE)), "\\": ((0, 0), (TILE, TILE), (0, TILE))}


def stones():
    """How light each pixel is, in a pattern of stones that repeats every two tiles."""
    size = 2 * TILE
    centres = [(i % 3 * 10.7 + 7 * noise(i, 1) + i // 3 * 5, i // 3 * 8 + 4 * noise(i, 2)) for i in range(12)]

    def light(x, y):
        offsets = [((x - cx + TILE) % size - TILE, (y - cy + TILE) % size - TILE) for cx, cy in centres]
        (near, (dx, dy)), (second, _) = sorted((math.hypot(dx, dy * 1.3), (dx, dy)) for dx, dy in offsets)[:2]
        return 0.1 if second - near < 1.1 else 0.75 if dx + 2 * dy < -4 else 0.5

    return [[light(x, y) for x in range(size)] for y in range(size)]


class Plan:
    def __init__(self, name):
        self.rows = (Path(__file__).parent / f"{name}.txt").read_text().split()
        self.width, self.height = len(self.rows[0]), len(self.rows)

    def cells(self):
        return [(column, row) for row in range(self.height) for column in range(self.width)]

    def at(self, column, row):
        return self.rows[min(max(row, 0), self.height - 1)][min(max(column, 0), self.width - 1)]

    def is_solid(self, x, y):
        letter = self.at(x // TILE, y // TILE)
        return letter == "#" or letter == "/" and x % TILE + y % TILE >= 15 or letter == "\\" and y % TILE >= x % TILE

    def distance_to_air(self, x, y, dx, dy, limit):
        return next(
            (step for step in range(limit) if not self.is_solid(x + dx * (step + 1), y + dy * (step + 1))), limit
        )


def ground_tile(plan, column, row, pattern):
    def paint(u, v):
        x, y = column * TILE + u, row * TILE + v
        if not plan.is_solid(x, y):
            return None
        depth = plan.distance_to_air(x, y, 0, -1, TILE)
        left, right = plan.distance_to_air(x, y, -1, 0, 4), plan.distance_to_air(x, y, 1, 0, 4)
        sand = 5 + round(1.3 * math.sin(u * math.pi / 8) + 0.7 * math.sin(u * math.pi / 4 + 1))
        if depth <= sand:
            is_grain = noise(u, v) < 0.08
            return SAND[3 if depth == 0 else 0 if depth == sand else 1 if depth > sand - 2 or is_grain else 2]
        if depth <= sand + 2 or min(left, right) == 0:
            return INK
        return shade(
            ROCK, pattern[y % 32][x % 32] - (0.2 if depth == TILE and left == 4 else 0) + 0.2 * (left < 3), u, v
        )

    return Picture(TILE, TILE, paint)


def plank(x, y):
    return None if y > 5 else INK if y == 5 else WOOD[0 if x % 8 == 7 and y else (3, 2, 2, 2, 1)[y]]


def post(x, y):
    return WOOD[(1, 1, 0, 0)[x - 6] if (x + y) % 16 else 0] if 6 <= x < 10 else None


def plant(kind):
    picture = Picture(TILE, TILE)
    if kind < 3:
        for blade in range(5):
            x, height = 3 + blade * 2 + kind, 3 + 7 * noise(kind, blade)
            picture.line(x, 15, x + (blade - 1.5) * height / 7, 15 - height, WEED[blade % 3])
    elif kind == 3:
        picture.stamp(
            3,
            8,
            "...c..... c..b..c.. b..b..b.c bb.b.bb.b .bbbbb.bb ..abbbbb. ...ab.... ...aa....",
            dict(zip("abc", CORAL)),
        )
    else:
        picture.ball(6, 16, 5, 4, ROCK[2:] + [rgb("8a6490")])
        picture.ball(12, 16, 2.5, 2, ROCK[2:] + [rgb("8a6490")])
    return picture


def properties(values):
    types = {bool: "bool", int: "float", float: "float"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


class Tileset:
    def __init__(self):
        self.pictures, self.shapes, self.numbers, self.pattern = [], [], {}, stones()
        self.painted = {}

    def add(self, picture, shape=None):
        """Gives the tile's number in a map. Tiles that look alike are one."""
        key = tuple(map(tuple, picture.rows))
        if key not in self.numbers:
            if shape:
                collision = {"type": "objectgroup", "objects": [{"id": 1, "x": 0, "y": 0, **shape}]}
                self.shapes.append({"id": len(self.pictures), "objectgroup": collision})
            self.pictures.append(picture)
            self.numbers[key] = len(self.pictures)
        return self.numbers[key]

    def ground(self, plan, column, row):
        letter = plan.at(column, row)
        if letter not in "#/\\":
            return 0
        shape = {"polygon": [{"x": x, "y": y} for x, y in SLOPES[letter]]} if letter in SLOPES else None
        surroundings = (column % 2, row % 2, *(plan.at(column + dx, row + dy) for dx, dy in NEIGHBOURS))
        if surroundings not in self.painted:
            self.painted[surroundings] = self.add(ground_tile(plan, column, row, self.pattern), shape)
        return self.painted[surroundings]

    def planks(self, plan, column, row):
        return self.add(Picture(TILE, TILE, plank), {"width": TILE, "height": 5}) if plan.at(column, row) == "=" else 0

    def scenery(self, plan, column, row):
        for above in range(row, -1, -1):
            is_end = plan.at(column - 1, above) != "=" or plan.at(column + 1, above) != "="
            if plan.at(column, above) == "=" and is_end:
                return self.add(Picture(TILE, TILE, post))
        if plan.at(column, row) == "." and plan.at(column, row + 1) == "#" and noise(column, row) < 0.55:
            return self.add(plant(int(noise(row, column) * 5)))
        return 0

    def files(self):
        image = grid(self.pictures, COLUMNS)
        tileset = {"type": "tileset", "version": "1.10", "name": "shore", "tilewidth": TILE, "tileheight": TILE}
        tileset.update(image="tiles.png", imagewidth=image.width, imageheight=image.height, columns=COLUMNS)
        tileset.update(tilecount=COLUMNS * image.height // TILE, margin=0, spacing=0, tiles=self.shapes)
        return {"maps/tiles.png": image.png(), "maps/tiles.tsj": (to_json(tileset) + "\n").encode()}


def objects(plan):
    found = []
    for column, row in sorted(plan.cells()):
        if plan.at(column, row) in OBJECTS:
            prefab, rise, values = OBJECTS[plan.at(column, row)]
            place = {"x": column * TILE + TILE // 2, "y": (row + 1) * TILE - rise, "point": True}
            found.append({"id": len(found) + 1, "name": prefab, "type": prefab, **place})
            if values:
                found[-1]["properties"] = properties(values)
    return found


def tiled_map(plan, tileset, backdrops):
    def tile_layer(name, choose, **values):
        data = [choose(plan, *cell) for cell in plan.cells()]
        size = {"width": plan.width, "height": plan.height}
        return {"type": "tilelayer", "name": name, **size, "properties": properties(values), "data": data}

    # The backdrop fills the view when the camera is at the bottom left of the map.
    top = plan.height * TILE - backdrop.HEIGHT
    layers = [
        {"type": "imagelayer", "name": name, "image": f"{name}.png", "repeatx": True, "offsety": top}
        | {"parallaxx": parallax, "parallaxy": parallax / 2}
        for name, _, parallax in backdrops
    ]
    things = objects(plan)
    layers += [
        tile_layer("scenery", tileset.scenery),
        tile_layer("planks", tileset.planks, OneWay=True),
        tile_layer("ground", tileset.ground, Solid=True),
        {"type": "objectgroup", "name": "things", "objects": things},
    ]
    whole = {"type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down"}
    whole.update(width=plan.width, height=plan.height, tilewidth=TILE, tileheight=TILE, infinite=False)
    whole.update(parallaxoriginx=backdrop.WIDTH // 2, parallaxoriginy=top + backdrop.HEIGHT // 2)
    whole.update(nextlayerid=len(layers) + 1, nextobjectid=len(things) + 1)
    whole["tilesets"] = [{"firstgid": 1, "source": "tiles.tsj"}]
    whole["layers"] = [{"id": i + 1, "opacity": 1, "visible": True, **layer} for i, layer in enumerate(layers)]
    return (to_json(whole) + "\n").encode()


def files():
    tileset, backdrops = Tileset(), backdrop.layers()
    maps = {f"maps/{name}.tmj": tiled_map(Plan(name), tileset, backdrops) for name in ("shore", "title")}
    return {**maps, **tileset.files(), **{f"maps/{name}.png": picture.png() for name, picture, _ in backdrops}}

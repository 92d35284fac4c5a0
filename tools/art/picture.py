"""A small canvas for pixel art, and the files that it is saved as."""

import json
import math
import struct
import zlib

CLEAR = (0, 0, 0, 0)
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def rgb(text):
    return (*bytes.fromhex(text + "ff"),)[:4]


def ramp(text):
    """Colours from dark to light."""
    return [rgb(word) for word in text.split()]


INK = rgb("1b1430")


def noise(*numbers):
    """From 0 to 1, and always the same for the same whole numbers."""
    value = 0
    for number in numbers:
        value = (value + number + 0x9E3779B9) * 0x85EBCA6B & 0xFFFFFFFF
        value = (value ^ value >> 15) * 0xC2B2AE35 & 0xFFFFFFFF
        value ^= value >> 13
    return value / 2**32


def shade(colours, light, x, y, dither=0.0):
    """The colour of a ramp for a light from 0 to 1. `dither` is how much of each band mixes with the next."""
    position = light * len(colours) + (BAYER[y % 4][x % 4] / 16 - 0.5) * dither
    return colours[min(max(int(position), 0), len(colours) - 1)]


class Picture:
    def __init__(self, width, height, paint=None):
        """`paint(x, y)` gives each pixel's colour, or None."""
        self.width, self.height = width, height
        self.rows = [[paint and paint(x, y) or CLEAR for x in range(width)] for y in range(height)]

    def get(self, x, y):
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else CLEAR

    def put(self, x, y, colour):
        x, y = math.floor(x), math.floor(y)
        if colour[3] and 0 <= x < self.width and 0 <= y < self.height:
            self.rows[y][x] = colour

    def rect(self, left, top, width, height, colour):
        for y in range(height):
            for x in range(width):
                self.put(left + x, top + y, colour)

    def line(self, x0, y0, x1, y1, colour, width=1):
        steps = max(round(abs(x1 - x0)), round(abs(y1 - y0)), 1)
        for i in range(steps + 1):
            self.rect(x0 + (x1 - x0) * i / steps, y0 + (y1 - y0) * i / steps, width, width, colour)

    def ball(self, centre_x, centre_y, radius_x, radius_y, colours, keep=None):
        """An ellipse lit from the upper left. `keep(u, v)`, both from -1 to 1, may cut parts of it away."""
        for y in range(int(centre_y - radius_y), int(centre_y + radius_y) + 1):
            for x in range(int(centre_x - radius_x), int(centre_x + radius_x) + 1):
                u, v = (x + 0.5 - centre_x) / radius_x, (y + 0.5 - centre_y) / radius_y
                if u * u + v * v <= 1 and (not keep or keep(u, v)):
                    light = 0.28 + 0.38 * math.sqrt(1 - u * u - v * v) - 0.2 * u - 0.42 * v
                    self.put(x, y, shade(colours, light, x, y, 0.3))

    def stamp(self, left, top, art, palette):
        """Draws rows of letters, which `art` separates with white space. A letter not in `palette` is clear."""
        for y, row in enumerate(art.split()):
            for x, letter in enumerate(row):
                self.put(left + x, top + y, palette.get(letter, CLEAR))

    def paste(self, left, top, other):
        for y, row in enumerate(other.rows):
            for x, colour in enumerate(row):
                self.put(left + x, top + y, colour)

    def outlined(self):
        def paint(x, y):
            if self.get(x, y)[3]:
                return self.get(x, y)
            return INK if any(self.get(x + dx, y + dy)[3] for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))) else None

        return Picture(self.width, self.height, paint)

    def png(self):
        def chunk(kind, data):
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        pixels = b"".join(b"\0" + bytes(part for colour in row for part in colour) for row in self.rows)
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels, 9)) + chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


def grid(cells, columns):
    width, height = cells[0].width, cells[0].height
    whole = Picture(width * columns, height * math.ceil(len(cells) / columns))
    for index, cell in enumerate(cells):
        whole.paste(index % columns * width, index // columns * height, cell)
    return whole


def to_json(value, indent=""):
    """JSON with whatever is short, and any list of numbers, on one line."""
    flat, inner = json.dumps(value), indent + "  "
    if len(flat) < 200 or isinstance(value, list) and isinstance(value[0], int):
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + to_json(item, inner) for item in value) + f"\n{indent}]"
    return "{\n" + ",\n".join(f'{inner}"{key}": {to_json(value[key], inner)}' for key in value) + f"\n{indent}}}"


def sheet(name, clips):
    """The two files that Aseprite exports, from {tag: (milliseconds a frame, pictures)}."""
    cells, frames, tags = [], [], []
    for tag, (duration, pictures) in clips.items():
        tags.append({"name": tag, "from": len(cells), "to": len(cells) + len(pictures) - 1, "direction": "forward"})
        for picture in pictures:
            size = {"w": picture.width, "h": picture.height}
            frames.append(
                {
                    "filename": f"{name} {len(cells)}",
                    "frame": {"x": len(cells) * picture.width, "y": 0, **size},
                    "spriteSourceSize": {"x": 0, "y": 0, **size},
                    "sourceSize": size,
                    "duration": duration,
                }
            )
            cells.append(picture)
    whole = grid(cells, len(cells))
    meta = {"image": f"{name}.png", "size": {"w": whole.width, "h": whole.height}, "frameTags": tags}
    text = to_json({"frames": frames, "meta": meta}) + "\n"
    return {f"sprites/{name}.png": whole.png(), f"sprites/{name}.json": text.encode()}

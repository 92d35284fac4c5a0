"""Pictures for tests to look at and to give to games, with nothing but the standard library."""

import struct
import zlib
from pathlib import Path

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def predict(method, left, up, corner):
    """What one of PNG's filters expects a byte to be."""
    if method == 4:
        return min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[method]


class Picture:
    """Rows of red, green and blue bytes, from the top left."""

    def __init__(self, width, height, rgb):
        self.width, self.height, self.rgb = width, height, bytes(rgb)

    @classmethod
    def filled(cls, width, height, color):
        return cls(width, height, bytes(color) * (width * height))

    @classmethod
    def from_channels(cls, width, height, data, order):
        """`order` names the bytes of a pixel, as in "bgra"."""
        rgb = bytearray(width * height * 3)
        for index, channel in enumerate("rgb"):
            rgb[index::3] = data[order.index(channel) :: len(order)]
        return cls(width, height, rgb)

    @classmethod
    def from_xwd(cls, data):
        """Reads the 24-bit screen that Xvfb keeps in a file."""
        header = struct.unpack_from(">25I", data)
        width, height, is_big_endian, start = header[4], header[5], header[7], header[0] + header[19] * 12
        pixels = data[start : start + width * height * 4]
        return cls.from_channels(width, height, pixels, "argb" if is_big_endian else "bgra")

    @classmethod
    def from_png(cls, path):
        """Reads an 8-bit RGB or RGBA file. That takes seconds for a large one."""
        data, chunks, at = Path(path).read_bytes(), {}, len(PNG_SIGNATURE)
        assert data.startswith(PNG_SIGNATURE), f"{path} is not a PNG"
        while at < len(data):
            size, kind = struct.unpack_from(">I4s", data, at)
            chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + size]
            at += size + 12
        width, height, _, color_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
        order = {2: "rgb", 6: "rgba"}[color_type]
        step, stride, packed = len(order), width * len(order), zlib.decompress(chunks[b"IDAT"])
        rows = [bytearray(step + stride)]
        for start in range(0, len(packed), stride + 1):
            method, above = packed[start], rows[-1]
            row = bytearray(step) + packed[start + 1 : start + 1 + stride]
            for i in range(step, len(row)) if method else ():
                row[i] = (row[i] + predict(method, row[i - step], above[i], above[i - step])) & 255
            rows.append(row)
        return cls.from_channels(width, height, b"".join(row[step:] for row in rows[1:]), order)

    def pixel(self, x, y):
        at = (y * self.width + x) * 3
        return tuple(self.rgb[at : at + 3])

    def count(self, color):
        """How many pixels have exactly that colour."""
        return list(zip(self.rgb[0::3], self.rgb[1::3], self.rgb[2::3])).count(tuple(color))

    def crop(self, x, y, width, height):
        starts = ((row * self.width + x) * 3 for row in range(y, y + height))
        return Picture(width, height, b"".join(self.rgb[start : start + width * 3] for start in starts))

    def png(self):
        def chunk(kind, body):
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        stride = self.width * 3
        rows = b"".join(b"\0" + self.rgb[start : start + stride] for start in range(0, len(self.rgb), stride))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        return PNG_SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")

    def save(self, path):
        Path(path).write_bytes(self.png())

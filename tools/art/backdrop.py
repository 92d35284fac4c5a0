"""The layers behind the level. All but the sky repeat from side to side."""

import math

from picture import Picture, noise, ramp, rgb, shade

WIDTH, HEIGHT, HORIZON = 320, 180, 112
SKY = ramp("1d1b4b 2a2560 3d2f73 5a3a84 7f4890 a85892 d0708e ee9088 fbb486 ffd79a")
SEA = ramp("27336e 34407f 4b4c8e 6f5a9a a06c9c dc9098")
MOON_X, MOON_Y, MOON_RADIUS = 214, 40, 15


def sky(x, y):
    u, v = (x - MOON_X) / MOON_RADIUS, (y - MOON_Y) / MOON_RADIUS
    distance = math.hypot(u, v)
    # A neap tide comes with the half moon.
    if distance < 1 and u + 0.3 * v > -0.1 + 0.1 * v * v:
        craters = ((0.45, -0.35, 0.2), (0.3, 0.4, 0.25), (0.75, 0.1, 0.12))
        in_crater = any(math.hypot(u - cu, v - cv) < radius for cu, cv, radius in craters)
        return shade(ramp("c9aed0 ecd9dc fff6e8"), (u + 0.3 * v) * 2 + 0.3 if not in_crater else 0.5, x, y, 0.6)
    if distance < 1:
        return rgb("54408a")
    if noise(x, y) < 0.007 * (1 - y / 70):
        return rgb("fff6e8") if noise(y, x) < 0.35 else rgb("9a8ad0")
    return shade(SKY, (y / HORIZON) ** 1.35 + 0.14 * max(0, 1 - distance / 2.4), x, y, 0.55)


def clouds():
    picture = Picture(2 * WIDTH, HEIGHT)
    for index in range(9):
        left, base = index * 66 + 20 * noise(index, 1), 58 + int(40 * noise(index, 2))
        colours = ramp("f0a08c b8628f 94508e") if base < 80 else ramp("ffe0a8 f4a088 d87c8c")
        for puff in range(6):
            centre, radius = left + 10 + puff * 8, 7 + 7 * noise(index, puff) * math.sin(0.5 + puff * 0.45)
            for x in range(int(centre - radius * 1.6), int(centre + radius * 1.6)):
                height = int(radius * 0.62 * math.sqrt(max(0, 1 - ((x - centre) / radius / 1.6) ** 2)))
                for rise in range(height):
                    picture.put(x, base - rise, colours[0 if rise == 0 else 1 if rise < 4 else 2])
    return picture


def sea(x, y):
    turn = 2 * math.pi * x / (2 * WIDTH)
    island = 13 * math.sin(3 * turn + 1) + 6 * math.sin(7 * turn) + 2 * math.sin(23 * turn) - 3
    if y < HORIZON:
        return shade(ramp("b8709a 94588f"), (HORIZON - y) / 14, x, y, 0.6) if HORIZON - y < island else None
    depth = y - HORIZON
    ripple = noise((x + int(noise(y) * 64)) % (2 * WIDTH) // (5 if depth < 12 else 10), y)
    light = 1 - (depth / 58) ** 0.55 + (0.24 if ripple > 0.88 else -0.12 if ripple < 0.15 else 0)
    return shade(SEA, light - (0.25 if depth < island / 2.5 else 0), x, y)


def stacks():
    """Pillars of rock that stand in the sea."""
    picture, foot = Picture(2 * WIDTH, HEIGHT), 138
    pillars = ((34, 13, 58), (58, 8, 30), (190, 7, 20), (330, 17, 72), (361, 9, 42), (500, 11, 36), (521, 6, 16))
    for centre, half, height in pillars:
        for rise in range(height):
            taper = half * (1.25 - 0.55 * rise / height) * min(1, math.sqrt((height - rise) / 5))
            left = round(centre - taper - 2.5 * noise(centre, rise // 6))
            right = round(centre + taper + 2.5 * noise(rise // 5, centre))
            for x in range(left, right):
                colour = shade(ramp("3f3572 4a3b7c 5a4888"), 1 - rise / 26, x, rise, 0.7)
                if x < left + 2 + 4 * noise(rise // 3, centre, 1) or rise == height - 1:
                    colour = rgb("7a5090")
                picture.put(x, foot - rise, colour)
        for row in range(7):
            reach = int(half * (1.5 - row / 6) + 5 * noise(centre, row))
            picture.rect(centre - reach, foot + 1 + row, 2 * reach, 1 - row % 2, rgb("33306a" if row else "b89ac0"))
    return picture


def layers():
    """Each as (name, picture, parallax), the furthest first."""
    return [
        ("sky", Picture(WIDTH, HEIGHT, sky), 0),
        ("clouds", clouds(), 0.05),
        ("sea", Picture(2 * WIDTH, HEIGHT, sea), 0.12),
        ("stacks", stacks(), 0.3),
    ]

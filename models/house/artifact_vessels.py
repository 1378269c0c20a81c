"""Two of the artifact's rooms that are inside pots: a tall green jar, and a tureen in blue and white."""

import functools
import math

from mathutils import Vector, noise

from clay import OCHRE, UMBER
from house.artifact_shell import MIDDLE, SIDE, Design, far_end, near_end, squircle
from house.fittings import spot
from house.handwork import DICE, FACING, ORIGIN, Lamp, Stage, Work, about, circle, dim, mix, spread
from house.set_pieces import (
    BRASS,
    CANDLE,
    CHALK,
    COBALT,
    RUST,
    TEAL,
    alcove,
    door,
    lantern,
    light_shaft,
    plate,
    surround,
    ware,
    whorl,
)
from studio import Point, spline

CELADON, DEEP, CHINA, NAVY = (0.24, 0.5, 0.42), (0.04, 0.18, 0.2), (0.82, 0.85, 0.86), (0.015, 0.04, 0.2)
# Each is the jar's half width, height and half length, from its foot to its lip.
JAR = (
    (4.4, -0.1, 5.8),
    (4.8, 2.5, 6.6),
    (4.7, 5, 6.5),
    (3.8, 7.2, 4.9),
    (2.1, 8.8, 2.4),
    (1.6, 9.8, 1.6),
    (1.9, 10.8, 1.9),
)
# These coils of the jar's walls are of other colours.
BANDS = {1: OCHRE, 8: CHALK, 9: RUST, 10: CHALK}
MOUTH, TILE = (0, 10.8, -1.5), 0.58


def jar_floor(stage: Stage) -> None:
    """The potter's fingers have left rings in it."""
    profile = [(radius, -0.03 * (i % 2)) for i, radius in enumerate(spread(7.6, 0, 25))]
    stage.clay.turn(profile, ORIGIN, lambda at: dim((0.55, 0.52, 0.36), 1 + at.y * 11), 26, FACING)


def fish(lump: Work) -> None:
    lump.blob((0.55, 0.27, 0.1), (0, 0, -0.02), lambda at: mix(CHALK, (0.9, 0.3, 0.06), 0.6 + at.y * 4), 7)
    for x, y, roll in ((-0.66, 0.12, -35), (-0.66, -0.12, 35), (-0.08, 0.28, -25)):
        lump.blob((0.24, 0.1, 0.05), (x, y, -0.01), RUST, 4, (0, 0, roll))
    lump.blob((0.05, 0.05, 0.03), (0.33, 0.06, 0.06), NAVY, 4)
    for x, y in ((0.7, 0.2), (0.78, 0.45)):
        lump.blob((0.06, 0.06, 0.05), (x, y, -0.01), CHALK, 3)


def pooled(colour: Point, at: Vector) -> Point:
    return mix(DEEP, colour, 1 + at.z * 5)


def coils(stage: Stage) -> None:
    """Glaze has pooled between its coils, and fish are sprigged on them."""
    for coil, y in enumerate(spread(0.42, 4.2, 11)):
        line = [(x, y + 0.07 * noise.noise(Vector((x * 0.6, y * 0.5, 0)))) for x in spread(-SIDE, SIDE, 12)]
        section = ((-0.23, -0.2), (-0.13, -0.04), (0, 0), (0.13, -0.04), (0.23, -0.2))
        rows = [[(x, height + up, z) for x, height in line] for up, z in section]
        stage.glaze.grid(rows, functools.partial(pooled, BANDS.get(coil, CELADON)))
    for i, x in enumerate(spread(-3.2, 3.2, 4)):
        with stage.at((x, 2.3 + 0.25 * (-1) ** i, 0), (0, 0, 9 * (-1) ** i)):
            fish(stage.glaze)


def jar_shell(lump: Work) -> None:
    rows = []
    for i, share in enumerate(spread(0, 1, 55)):
        wide, y, long = spline(JAR, share)
        neck, rib = min(max(y - 5, 0) / 4, 1), 0.13 * (i % 2)
        ring = [squircle(turn, (wide - rib, long - rib), 4 - 2 * neck) for turn in spread(0, math.tau, 29)]
        rows.append([(x, y, z + MIDDLE + (MOUTH[2] - MIDDLE) * neck) for x, z in ring])
    grooves = [row[0][1] for row in rows[::2]]
    lump.grid(rows, lambda at: dim(DEEP, 0.7) if any(abs(at.y - y) < 0.002 for y in grooves) else CELADON)


def button(lump: Work, at: Point, radius: float, colour: Point, degrees: Point) -> None:
    with lump.at(at, degrees, radius):
        lump.turn(((0, -0.1), (1, -0.1), (1, 0.08), (0.85, 0.12), (0.74, 0.03), (0, 0.03)), ORIGIN, colour, 16, FACING)
        for cos, sin in circle(4, 0.8):
            lump.oval((0.11, 0.11), (0.3 * cos, 0.3 * sin, 0.04), dim(colour, 0.08), sides=8)


def pins(stage: Stage, foot: float) -> None:
    """Pins and thread fence off each end."""
    tops = [(x + about(0.1), foot + DICE.uniform(1.9, 2.5), -0.1) for x in spread(-3.3, 3.3, 8)]
    for i, top in enumerate(tops):
        stage.glaze.cord([(top[0], 0, -0.05), top], 0.03, (0.6, 0.62, 0.66))
        stage.glaze.blob((0.14,) * 3, top, (RUST, CHALK, OCHRE)[i % 3], 4)
    for low in (0.5, 1.1, 1.7):
        stage.fine.cord([(top[0], foot + low + about(0.14), -0.04) for top in tops], 0.018, (0.7, 0.08, 0.06), 14)


def brushes(stage: Stage) -> None:
    """They stand behind the ledge, and lean on the jar's shoulder."""
    for x, lean, colour in ((-2.2, -11, RUST), (-1.3, -3, OCHRE), (2, 12, COBALT)):
        with stage.at((x, 0, -1.25), (5, 0, lean)):
            stage.glaze.turn(((0.12, 0), (0.26, 3), (0.19, 4.3)), ORIGIN, colour, 8)
            stage.glaze.turn(((0.21, 4.3), (0.23, 4.9)), ORIGIN, BRASS, 8)
            stage.clay.turn(
                ((0.21, 4.9), (0.38, 5.3), (0.27, 5.8), (0, 6.4)), ORIGIN, lambda at: CHALK if at.y > 5.5 else UMBER, 8
            )
    button(stage.glaze, (0.6, 2.7, -1.2), 1.1, (0.8, 0.45, 0.1), (-14, -8, 20))
    stage.glow.blob((0.4,) * 3, (2.6, 2.25, -0.7), lambda at: mix((0.9, 0.25, 0.04), (1, 0.7, 0.25), at.y * 2 + 0.5), 7)
    stage.clay.box((7, 1.86, 1.5), (0, 0.92, -0.76), (0.4, 0.26, 0.1))
    stage.lamps.append(Lamp((2.4, 2.6, -0.45), 1.6e5, "#ffa050", 0.25))


def keepsakes(stage: Stage) -> None:
    """A candle's stub burns between a reel of thread and some buttons."""
    stage.clay.turn(((0.6, 0), (0.46, 0.15), (0.44, 1.5), (0.34, 1.55), (0, 1.4)), (0.2, 0, -0.8), CHALK, 12)
    flame = ((0, 1.45), (0.17, 1.72), (0.1, 2), (0, 2.35))
    stage.glow.turn(flame, (0.2, 0, -0.8), lambda at: mix((1, 0.75, 0.3), (1, 0.3, 0.04), at.y - 1.5), 8)
    stage.lamps.append(Lamp((0.2, 2.2, -0.25), 3e5, CANDLE, 0.2))
    reel = (
        (0.72, 0),
        (0.72, 0.2),
        *((0.56 + 0.04 * (i % 2), y) for i, y in enumerate(spread(0.22, 1.7, 11))),
        (0.72, 1.72),
        (0.72, 1.9),
        (0, 1.9),
    )
    stage.clay.turn(reel, (-1.7, 0, -0.85), lambda at: (0.7, 0.08, 0.06) if 0.21 < at.y < 1.71 else OCHRE, 12)
    button(stage.glaze, (2.1, 0.9, -0.9), 0.95, COBALT, (-20, -20, 0))
    button(stage.glaze, (1.4, 0.5, -0.4), 0.52, CHALK, (-18, 10, 30))


def jar(stage: Stage) -> None:
    jar_shell(stage.clay)
    stage.glow.oval(
        (2.4, 2.4), (0, 10.85, MOUTH[2]), lambda at: mix((0.9, 0.95, 1), (0.25, 0.45, 0.8), at.length / 2.4), FACING, 16
    )
    stage.lamps.append(Lamp((0.2, 15, -1.6), 1.5e7, "#d8ecff", target=(0, 0, -1.2), cone=26))
    stage.lamps.append(Lamp((0, 7.6, -1.5), 2.6e5, "#b0d4ff", 0.6))
    light_shaft(stage.shaft, MOUTH, (0, 1.9, -1.4), (1.5, 2.3), (0.1, 0.15, 0.2))
    stage.lamps.append(Lamp((0, 3.4, 1.6), 3.5e5, CANDLE, target=(0, 0.9, -2), cone=70))
    with far_end(stage):
        pins(stage, 1.9)
        brushes(stage)
    with near_end(stage):
        pins(stage, 0)
        keepsakes(stage)


def jar_life(x: float) -> None:
    spot("jar dust", (x, 4.5, -1.4), Dust="half_size: (1.4, 3, 1.4), count: 40")


def china_floor(stage: Stage) -> None:
    for i, x in enumerate(spread(-3.42, 3.42, 10)):
        for j, y in enumerate(spread(-4.18, 4.18, 12)):
            stage.glaze.pad((0.76, 0.76, 0.014), (x, y, 0), (0.72, 0.66, 0.52) if (i + j) % 2 else (0.62, 0.62, 0.58))
            stage.glaze.oval((0.13, 0.13), (x + 0.38, y + 0.38, 0.003), NAVY, sides=4)


def delft(lump: Work, at: Point, kind: int) -> None:
    """Paints a tile with a flower, a boat or a jug."""
    with lump.at(at):
        if kind == 0:
            lump.star((0.2, 0.075), 6, ORIGIN, COBALT)
        elif kind == 1:
            lump.patch(((-0.18, 0.03), (-0.11, -0.04), (0.11, -0.04), (0.18, 0.03)), (0, -0.12, 0), COBALT)
            lump.patch(((-0.07, -0.08), (0.11, -0.08), (-0.04, 0.18)), (0, 0.02, 0), COBALT)
        else:
            half = ((0.06, -0.17), (0.13, -0.02), (0.04, 0.1), (0.08, 0.17))
            lump.patch([*half, *((-x, y) for x, y in half[::-1])], ORIGIN, COBALT)


def tiled(stage: Stage, count: int, niches: list[Point]) -> None:
    """Tiles a wall so many wide, dark below and pictured above, but for its niches."""
    for column in range(count):
        x = (column - (count - 1) / 2) * TILE
        for row in range(8):
            y = (row + 0.5) * TILE
            if any(abs(x - middle) < radius and sill < y < spring + radius for middle, radius, sill, spring in niches):
                continue
            is_dark = row < 2 or row == 7
            stage.glaze.pad(
                (TILE, TILE, 0.02), (x, y, 0), mix(NAVY, COBALT, about(0.4)) if is_dark else CHINA, joint=0.6
            )
            if row in (1, 7):
                stage.glaze.star((0.17, 0.06), 4, (x, y, 0.004), CHINA)
            elif not is_dark and (row + column) % 2:
                delft(stage.glaze, (x, y, 0.004), DICE.randrange(3))
    stage.glaze.cord([(x * count * TILE / 2, TILE * 2, -0.01) for x in (-1, 1)], 0.045, OCHRE)


def vase_niche(stage: Stage, niche: Point, shape: str) -> None:
    """The niche is cut from whole tiles, so a spandrel squares its arch off."""
    x, radius, sill, spring = niche
    for side in (-1, 1):
        bow = [
            (side * radius * (math.cos(turn) - 1), radius * (math.sin(turn) - 1)) for turn in spread(0, math.pi / 2, 5)
        ]
        stage.glaze.grid(
            [
                [(x + side * radius, spring + radius, -0.01)] * 5,
                [(x + side * radius + a, spring + radius + b, -0.01) for a, b in bow],
            ][::side],
            CHINA,
        )
    surround(stage.glaze, niche, 0.24, [COBALT, CHINA])
    alcove(stage.clay, niche, 1, (0.85, 0.55, 0.16))
    ware(stage.glaze, shape, (x, sill, -0.52), 1.15 if shape == "jar" else 1.45, CHINA, COBALT, 14)
    lantern(stage, (x, spring + radius - 0.5, -0.25), 3.5e4, 0.25)


def china_wall(stage: Stage) -> None:
    niche = (0, TILE * 1.5, TILE * 2, TILE * 4.5)
    tiled(stage, 15, [niche])
    vase_niche(stage, niche, "jar")
    for x in (-2.6, 2.6):
        plate(stage.glaze, (x, 2.6, 0), 0.78, CHINA, COBALT)
        stage.glaze.hoop((0.8, 0.035), (x, 2.6, 0.08), OCHRE, FACING, 14)


def lid_point(turn: float, rise: float, inset: float = 0) -> Vector:
    x, z = squircle(turn, (4.25 - inset, 5 - inset), 2 + 4 * math.cos(rise) ** 3)
    return Vector((x * math.cos(rise), 4.1 + (4 - inset) * math.sin(rise), MIDDLE + z * math.cos(rise)))


def tureen(stage: Stage) -> None:
    """Its lid is a night sky, with white ribs and a hole for the ladle."""
    rises = spread(0, 1.36, 9)
    stage.clay.grid([[lid_point(turn, rise) for turn in spread(0, math.tau, 37)] for rise in rises], (0.05, 0.13, 0.52))
    for turn in spread(0, math.tau, 13)[1:]:
        stage.clay.roll([lid_point(turn, rise) for rise in rises], (0.15, 0.08), CHINA, 8, 7)
        for rise, aside in ((0.32, 0.26), (0.55, 0.17), (0.7, 0.35), (0.98, 0.26)):
            at = lid_point(turn + aside, rise, 0.1)
            with stage.glow.towards(at, Vector((0, 4, MIDDLE)) - at, about(1)):
                stage.glow.star((0.17, 0.07), 5, ORIGIN, (0.7, 0.48, 0.14))
    stage.clay.hoop((0.95, 0.18), (0, 7.95, MIDDLE), OCHRE)
    stage.glow.oval((1.2, 1.2), (0, 8.05, MIDDLE), (0.7, 0.8, 0.9), FACING, 14)
    stage.lamps.append(Lamp((0, 7.6, MIDDLE), 2.3e6, "#fff0d8", target=(0, 0, MIDDLE), cone=75))
    stage.lamps.append(Lamp((0, 6, MIDDLE), 3e5, "#c0d4ff", 0.5))
    with far_end(stage):
        niches: list[Point] = [(x * TILE, TILE * 1.5, TILE * 2, TILE * 4.5) for x in (-4, 4)]
        tiled(stage, 13, niches)
        for niche in niches:
            vase_niche(stage, niche, "bottle")
        plate(stage.glaze, (0, 3, 0), 0.9, CHINA, COBALT)
    with near_end(stage):
        tiled(stage, 13, [])
        door(stage, OCHRE, [COBALT, CHINA])
        whorl(stage.glaze, (0, 3.3, 0.01), 0.45, COBALT)
        for side in (-1, 1):
            plate(stage.glaze, (side * 2.3, 2.6, 0), 0.6, CHINA, TEAL)
        lantern(stage, (0, 3.6, 1), 6e4, 3.4)


JAR_ROOM = Design(jar_floor, coils, jar, DEEP, "#d0e8ff", lumens=9e4, life=jar_life, ambient=(0.03, 0.05, 0.06))
TUREEN = Design(china_floor, china_wall, tureen, NAVY, "#ffe8c8", lumens=1.3e5)

"""What a potter makes and works with. Each thing stands on its origin and faces +Z."""

import math

from clay import TERRACOTTA
from house.fittings import POTS, pot
from house.stage import (
    BISCUIT,
    BRASS,
    COBALT,
    CREAM,
    GLAZES,
    GREENWARE,
    IRON,
    LINEN,
    OAK,
    PINE,
    WALNUT,
    Clay,
    Stage,
    chance,
    mixed,
    shaded,
    steps,
    varied,
)
from studio import Point

WET_CLAY, HESSIAN = (0.5, 0.2, 0.1), (0.46, 0.34, 0.19)


def jug(lump: Clay, at: Point, height: float, colour: Point, kind: str = "vase") -> None:
    """A pot with a pulled handle."""
    pot(lump, at, height, colour, kind, 10)
    neck, belly = POTS[kind][-2][0], POTS[kind][1][0]
    handle = ((neck - 0.02, 0.82), (belly + 0.2, 0.76), (belly + 0.2, 0.48), (belly - 0.02, 0.3))
    points = [(at[0] + x * height, at[1] + y * height, at[2]) for x, y in handle]
    lump.roll(points, (height * 0.05, height * 0.04), colour, 5, 5)


def plate(lump: Clay, at: Point, radius: float, colour: Point, pitch: float = 80) -> None:
    """A banded plate, which stands on its edge unless its pitch is 0."""
    face = ((0.5, 0), (1, 0.16), (0.92, 0.2), (0.7, 0.13), (0.64, 0.09), (0.34, 0.07), (0.28, 0.07), (0, 0.07))

    def band(point: Point) -> Point:
        share = math.hypot(point[0], point[2]) / radius
        return CREAM if 0.31 < share < 0.67 else colour

    lump.lathe([(x * radius, y * radius) for x, y in face], at, band, 12, (pitch, 0, 0))


def glazed_row(stage: Stage, width: float, at: Point, count: int, tallest: float = 0.4) -> None:
    """Finished pots, no two alike."""
    first = chance.randrange(20)
    for i in range(count):
        place = (at[0] + ((i + chance.uniform(0.35, 0.65)) / count - 0.5) * width, at[1], at[2])
        kind = ("jar", "bottle", "bowl", "vase", "crock", "vase")[(first + i) % 6]
        height = tallest * chance.uniform(0.75, 1) * {"bowl": 0.34, "crock": 0.65, "jar": 0.85}.get(kind, 1)
        colour = varied(GLAZES[(first + i * 2) % len(GLAZES)])
        if (first + i) % 6 == 3:
            jug(stage.glaze, place, height, colour)
        else:
            pot(stage.glaze, place, height, colour, kind, 10)


def ware_board(stage: Stage, width: float, at: Point, count: int, kind: str, height: float, colour: Point) -> None:
    """A board of one shape thrown again and again, left to dry."""
    stage.clay.plank((width, 0.035, 0.3), (at[0], at[1] + 0.018, at[2]), varied(PINE))
    for i in range(count):
        place = (at[0] + ((i + 0.5) / count - 0.5) * width * 0.94, at[1] + 0.035, at[2] + chance.uniform(-0.02, 0.02))
        scale, outside = height * chance.uniform(0.92, 1.08), POTS[kind]
        profile = [*outside, (outside[-1][0] * 0.82, 1), (0, 0.3)]
        stage.clay.lathe([(radius * scale, y * scale) for radius, y in profile], place, varied(colour, 0.1), 9)


def shelf(stage: Stage, width: float, at: Point, depth: float = 0.32) -> None:
    """A board on two brackets, with the middle of its top's back edge at a point."""
    stage.clay.plank((width, 0.055, depth), (at[0], at[1] - 0.028, at[2] + depth / 2), OAK)
    for side in (-1, 1):
        x = at[0] + side * (width / 2 - 0.14)
        stage.clay.rod((x, at[1] - 0.27, at[2] - 0.02), (x, at[1] - 0.04, at[2] + depth * 0.75), 0.028, WALNUT, 5)


def bench(stage: Stage, size: Point, colour: Point = PINE) -> None:
    """A solid work table of three boards, with splayed legs and a low shelf."""
    width, height, depth = size
    for i in (-1, 0, 1):
        top = (width + chance.uniform(-0.04, 0.04), 0.07, depth / 3 + 0.004)
        stage.clay.plank(top, (0, height - 0.035, i * depth / 3), varied(colour, 0.12))
    for x in (-1, 1):
        for z in (-1, 1):
            foot = (x * (width / 2 - 0.13), height / 2 - 0.03, z * (depth / 2 - 0.09))
            stage.clay.plank((0.09, height - 0.04, 0.09), foot, WALNUT, (0, 0, x * 3))
    stage.clay.plank((width - 0.2, 0.04, depth - 0.14), (0, 0.2, 0), OAK)
    stage.solid(size)


def sack(stage: Stage, at: Point, height: float, yaw: float = 0, lean: float = 0) -> None:
    """A slumped sack, tied at its neck."""
    colour = varied(HESSIAN)
    body = ((0, 0), (0.34, 0.01), (0.44, 0.16), (0.41, 0.42), (0.33, 0.66), (0.1, 0.84), (0.2, 1), (0, 0.94))

    def cloth(point: Point) -> Point:
        return mixed(colour, COBALT, 0.6) if 0.3 < point[1] < 0.5 else colour

    with stage.at(at, yaw, 0, lean, height):
        stage.clay.lathe(body, (0, 0, 0), cloth, 9)
        stage.clay.hoop(0.11, (0, 0.84, 0), 0.025, LINEN, (0, 0, 0))


def bucket(stage: Stage, at: Point, height: float, filling: Point) -> None:
    """A pail of glaze or slip, with a stick left in it."""
    with stage.at(at, chance.uniform(0, 360), scale=height):
        stage.clay.lathe(((0.38, 0), (0.5, 1), (0.45, 1.02), (0.42, 0.75)), (0, 0, 0), OAK, 10)
        for y in (0.2, 0.72):
            radius = 0.39 + 0.12 * y
            stage.clay.lathe(((radius, y - 0.02), (radius + 0.02, y + 0.04), (radius, y + 0.1)), (0, 0, 0), IRON, 10)
        stage.glaze.lathe(((0.45, 0.82), (0, 0.83)), (0, 0, 0), filling, 10)
        stage.clay.rod((0, 0.6, 0), (0.55, 1.55, 0.1), 0.035, PINE, 5)


def brushes(stage: Stage, at: Point) -> None:
    """A beaker of brushes, each with some glaze dried on it."""
    pot(stage.glaze, at, 0.14, chance.choice(GLAZES), "beaker", 8)
    for i in range(4):
        with stage.at(at, i * 95, 0, 9 + i * 2):
            stage.clay.roll([(0, 0.02, 0), (0, 0.25, 0)], (0.007, 0.006), PINE, 1, 4)
            stage.clay.roll([(0, 0.24, 0), (0, 0.31, 0)], (0.007, 0.016, 0.002), GLAZES[i], 2, 5)


def tool_rail(stage: Stage, width: float) -> None:
    """Paddles, turning loops and a sieve, hung from a rail at the origin."""
    stage.clay.plank((width, 0.08, 0.04), (0, 0, 0.02), OAK)
    for i, x in enumerate(steps(-width / 2 + 0.1, width / 2 - 0.1, 5)):
        drop = chance.uniform(0.18, 0.3)
        stage.clay.rod((x, 0.03, 0.055), (x, -drop, 0.045), 0.013, PINE, 5)
        if i % 3 == 0:
            stage.clay.ball((0.06, 0.1, 0.014), (x, -drop - 0.07, 0.045), PINE, detail=5)
        elif i % 3 == 1:
            stage.clay.hoop(0.04, (x, -drop - 0.035, 0.045), 0.007, IRON)
        else:
            stage.clay.pat((0.07, 0.13, 0.015), (x, -drop - 0.05, 0.04), (0.4, 0.42, 0.45))


def splashes(lump: Clay, at: Point, spread: float, count: int) -> None:
    """Blobs of slip that have dried where they fell."""
    for _ in range(count):
        radius = chance.uniform(0.015, 0.055)
        place = (at[0] + chance.gauss(0, spread), at[1], at[2] + chance.gauss(0, spread))
        lump.lathe(((radius, 0), (radius * 0.7, 0.008), (0, 0.01)), place, varied(mixed(WET_CLAY, LINEN, 0.4)), 6)


def wheel_head() -> Clay:
    """The wheel's head, with a wet pot on it that is half pulled up and ringed by fingers."""
    head = Clay("glaze")
    head.lathe(((0, -0.05), (0.19, -0.035), (0.2, 0), (0.18, 0.008), (0, 0.008)), (0, 0, 0), (0.2, 0.19, 0.18), 16)
    outside = [(0.115 + 0.055 * math.sin(i * 0.27) + 0.005 * (i % 2), 0.02 + 0.022 * i) for i in range(14)]
    inside = [(radius - 0.022, y) for radius, y in outside[:0:-3]]
    profile = [(0.15, 0.005), *outside, (0.112, 0.33), (0.098, 0.335), *inside, (0, 0.04)]
    head.lathe(profile, (0, 0, 0), WET_CLAY, 16, (0, 0, 2.5))
    return head


def kick_wheel(stage: Stage) -> None:
    """A kick wheel in its frame, with the potter's seat towards -X and her shawl left on it."""
    clay = stage.clay
    clay.lathe(((0, 0.1), (0.44, 0.1), (0.48, 0.14), (0.48, 0.2), (0.44, 0.24), (0, 0.24)), (0, 0, 0), GREENWARE, 16)
    clay.hoop(0.485, (0, 0.17, 0), 0.022, IRON, (0, 0, 0))
    clay.roll([(0, 0.04, 0), (0, 0.86, 0)], (0.09, 0.07, 0.035, 0.035, 0.035, 0.05), IRON, 6, 8)
    clay.lathe(((0.05, 0.74), (0.3, 0.75), (0.37, 0.85), (0.34, 0.86), (0.28, 0.79), (0, 0.79)), (0, 0, 0), BISCUIT, 16)
    for z in (-1, 1):
        clay.plank((1.55, 0.09, 0.1), (-0.14, 0.045, z * 0.42), OAK)
        clay.plank((0.09, 0.78, 0.09), (0.54, 0.42, z * 0.4), OAK, (0, 0, 3))
        clay.plank((0.09, 0.62, 0.09), (-0.76, 0.35, z * 0.33), OAK, (-z * 14, 0, -4))
        clay.plank((1.35, 0.07, 0.06), (-0.1, 0.66, z * 0.3), OAK, (0, -z * 6, 4))
    clay.plank((0.12, 0.07, 0.9), (0, 0.04, 0), WALNUT)
    clay.plank((0.14, 0.06, 0.66), (0, 0.7, 0), WALNUT)
    clay.slab((0.36, 0.06, 1), (0.56, 0.82, 0), PINE)
    clay.slab((0.36, 0.07, 0.66), (-0.74, 0.68, 0), PINE, (0, 0, -5))
    clay.ball((0.18, 0.055, 0.25), (-0.74, 0.75, 0), (0.12, 0.25, 0.36), (0, 0, -5), 7)
    pot(stage.glaze, (0.56, 0.85, 0.3), 0.12, COBALT, "bowl")
    stage.glaze.lathe(((0.1, 0.09), (0, 0.09)), (0.56, 0.85, 0.3), (0.35, 0.3, 0.25), 10)
    clay.ball((0.055, 0.03, 0.04), (0.5, 0.875, 0.08), (0.75, 0.55, 0.12), detail=5)
    for place in ((0.6, 0.91, -0.12), (0.52, 0.91, -0.32)):
        clay.ball((0.085, 0.07, 0.085), place, WET_CLAY, detail=6)
    splashes(stage.floor, (0, 0.002, 0.1), 0.5, 22)
    splashes(clay, (0.1, 0.24, 0.1), 0.11, 6)
    stage.solid((1.6, 0.86, 0.96), (-0.1, 0, 0))


def wedging_table(stage: Stage) -> None:
    """A table with a block of clay half cut, a rolled slab, and a coil pot half built."""
    clay = stage.clay
    bench(stage, (1.7, 0.84, 0.8))
    clay.slab((0.3, 0.24, 0.26), (-0.58, 0.96, -0.1), WET_CLAY, (0, 14, 0))
    clay.slab((0.05, 0.23, 0.25), (-0.36, 0.95, -0.14), WET_CLAY, (0, 14, -20))
    clay.ball((0.24, 0.014, 0.16), (-0.15, 0.845, 0.18), WET_CLAY, detail=7)
    clay.roll([(-0.32, 0.885, 0.3), (0.08, 0.885, 0.1)], (0.012, 0.014, *[0.034] * 5, 0.014, 0.012), PINE, 8, 7)
    for i, radius in enumerate((0.08, 0.11, 0.13, 0.14, 0.135)):
        clay.hoop(radius, (0.42, 0.86 + 0.036 * i, 0.05), 0.023, varied(WET_CLAY, 0.1), (0, i * 20, 2))
    coil = [(0.3, 1.04, 0.02), (0.42, 1.04, 0.18), (0.6, 0.97, 0.16), (0.66, 0.87, 0.26), (0.52, 0.86, 0.33)]
    clay.roll(coil, (0.021, 0.021, 0.016), WET_CLAY, 10, 5)
    brushes(stage, (0.72, 0.84, -0.24))
    ware_board(stage, 1.2, (0, 0.22, 0.1), 4, "planter", 0.22, TERRACOTTA)


def drying_rack(stage: Stage, width: float) -> None:
    """Ware boards on pegs, with the wettest work at the bottom."""
    batches = (("crock", 0.3, 4, WET_CLAY), ("bowl", 0.14, 5, GREENWARE), ("bottle", 0.34, 6, BISCUIT))
    for level, (kind, height, count, colour) in enumerate((*batches, ("beaker", 0.2, 6, CREAM))):
        y = 0.4 + 0.55 * level
        ware_board(stage, width + 0.25, (chance.uniform(-0.08, 0.08), y, 0.24), count, kind, height, colour)
        for side in (-1, 1):
            stage.clay.rod((side * width / 2, y - 0.02, 0), (side * width / 2, y - 0.02, 0.45), 0.022, WALNUT, 5)
    for side in (-1, 1):
        stage.clay.plank((0.09, 2.5, 0.09), (side * width / 2, 1.25, 0.04), WALNUT)
    stage.solid((width + 0.25, 2.3, 0.42), (0, 0, 0.21))


def test_tiles(stage: Stage, columns: int, rows: int) -> None:
    """A board of glaze trials, each row a little paler than the last."""
    stage.clay.plank((columns * 0.13 + 0.08, rows * 0.16 + 0.08, 0.03), (0, 0, 0.015), WALNUT)
    for column in range(columns):
        for row in range(rows):
            place = ((column + 0.5 - columns / 2) * 0.13, (row + 0.5 - rows / 2) * 0.16, 0.03)
            colour = mixed(GLAZES[column % 4], CREAM, 0.17 * row)
            stage.glaze.pat((0.1, 0.13, 0.016), place, colour, (0, 0, chance.uniform(-7, 7)))


def candle(stage: Stage, at: Point, lumens: float = 0, height: float = 0.16) -> None:
    """A candle in a dish. With no lumens, it leaves the lighting to a neighbour."""
    with stage.at(at):
        stage.clay.lathe(((0.04, 0), (0.075, 0.025), (0.03, 0.02), (0.028, 0.045)), (0, 0, 0), BRASS, 8)
        wax = ((0.024, 0.03), (0.022, height * 0.6), (0.025, height), (0, height - 0.005))
        stage.glow.lathe(wax, (0, 0, 0), lambda it: shaded((0.4, 0.24, 0.1), 0.3 + 0.7 * it.y / height), 6)
        stage.flame((0, height, 0))
        if lumens:
            stage.point((0, height + 0.1, 0.04), lumens)


def pendant(stage: Stage, drop: float, colour: Point, lumens: float, degrees: float = 125) -> None:
    """A lamp at the origin, under a thrown shade, which casts a pool of light."""
    stage.clay.rod((0, 0.2, 0), (0, drop, 0), 0.01, IRON, 5)
    shade = ((0.245, 0.02), (0.26, 0.025), (0.22, 0.1), (0.12, 0.18), (0.045, 0.21), (0.04, 0.28), (0, 0.28))
    stage.glaze.lathe(shade, (0, 0, 0), lambda it: CREAM if it.y < 0.03 else colour, 14)
    stage.glow.lathe(((0, 0.15), (0.19, 0.09), (0.246, 0.02)), (0, 0, 0), (0.5, 0.28, 0.1), 14)
    stage.glow.ball((0.065, 0.08, 0.065), (0, 0.02, 0), (1, 0.8, 0.5), detail=6)
    stage.spot((0, -0.08, 0), (0, -1, 0), lumens, degrees=degrees)


def lantern(stage: Stage, lumens: float) -> None:
    """A storm lantern whose flame is at the origin, and whose ring is 0.24 above it."""
    stage.clay.lathe(((0, -0.13), (0.075, -0.13), (0.07, -0.09), (0.03, -0.085)), (0, 0, 0), IRON, 8)
    stage.clay.lathe(((0, 0.11), (0.07, 0.1), (0.03, 0.15), (0, 0.17)), (0, 0, 0), IRON, 8)
    stage.clay.hoop(0.04, (0, 0.2, 0), 0.007, IRON)
    globe = ((0.04, -0.09), (0.07, -0.03), (0.066, 0.04), (0.04, 0.105))
    stage.glow.lathe(globe, (0, 0, 0), lambda it: mixed((1, 0.7, 0.3), (0.7, 0.25, 0.04), abs(it.y) * 10), 8)
    for side in (-1, 1):
        stage.clay.roll(
            [(side * 0.065, -0.1, 0), (side * 0.09, 0, 0), (side * 0.06, 0.11, 0)], (0.006, 0.006), IRON, 3, 4
        )
    if lumens:
        stage.point((0, 0, 0), lumens, radius=0.06)

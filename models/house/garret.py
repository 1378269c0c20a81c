"""Builds, fills and lights the attic and its landing.

The attic is 8 m square, from z = -5 to its doorway at z = 3, and the landing goes on to z = 7. The floor is kept clear
where the covers slide, from the middle of the room to each of them, and before the bench.
"""

import math

from mathutils import Vector

from clay import MOSS, SLATE, TERRACOTTA
from house import furniture, lumber, wares
from house.fittings import mark, pot
from house.furniture import LEATHER, TEAL
from house.joinery import (
    barrier,
    boards,
    bricks,
    curtain,
    door_frame,
    door_leaf,
    moonbeam,
    moonlight,
    night,
    plaster,
    rug,
    timber,
    window,
)
from house.lumber import PAINTS, ROSE, carton
from house.stage import (
    BISCUIT,
    COBALT,
    CREAM,
    IRON,
    LAMPLIGHT,
    OAK,
    OXBLOOD,
    PINE,
    WALNUT,
    Stage,
    chance,
    steps,
    varied,
)
from studio import Point

KNEE, RIDGE = 1.7, 4.1
PITCH, RAFTER = math.degrees(math.atan2(RIDGE - KNEE, 4)), math.hypot(RIDGE - KNEE, 4)
FLOORBOARD, ROOFBOARD = (0.38, 0.23, 0.12), (0.4, 0.29, 0.19)
ROUND_WINDOW, SKYLIGHT, MOONWAY = (0, 2.75, -4.95), (2.25, 2.85, -1.65), (-0.36, -0.8, 1)
TIES = (-3, -1, 1)


def shell() -> None:
    """Makes the walls and the roof that stop the player."""
    upright = (0, 0, 0)
    slabs: list[tuple[Point, Point, Point]] = [
        ((8.4, 0.2, 12.4), (0, -0.1, 1), upright),
        ((8.4, 4.5, 0.2), (0, 2.1, -5.05), upright),
        ((5.2, 4.5, 0.2), (0, 2.1, 7), upright),
        ((1.3, 2.3, 0.2), (0, 3.22, 3), upright),
    ]
    for side in (-1, 1):
        slabs.append(((0.2, KNEE + 0.2, 8.2), (side * 4.05, KNEE / 2, -1), upright))
        slabs.append(((RAFTER + 0.4, 0.2, 12.4), (side * 2, (KNEE + RIDGE) / 2 + 0.05, 1), (0, 0, -side * PITCH)))
        slabs.append(((3.6, 4.4, 0.26), (side * 2.31, 2.1, 3), upright))
        slabs.append(((0.2, 3.2, 4.2), (side * 2.5, 1.5, 5), upright))
    mark(barrier(slabs).finish("room"), Solid="Mesh", Visibility="Hidden", Opacity="Air")


def roof(stage: Stage, first: float, last: float, rafters: int) -> None:
    """Boards and rafters from one z to another. The boards leave a gap if the skylight is among them."""
    for side in (-1, 1):
        with stage.at((side * 2, (KNEE + RIDGE) / 2 + 0.1, 0), -side * 90, 90 - PITCH):
            for y in steps(-RAFTER / 2, RAFTER / 2, 14):
                cuts = steps(first - 0.1, last + 0.1, 2)
                spans = list(zip(cuts, cuts[1:], strict=False))
                if side > 0 and first < SKYLIGHT[2] and -0.8 < y < 0.2:
                    spans = [(cuts[0], SKYLIGHT[2] - 0.55), (SKYLIGHT[2] + 0.55, cuts[-1])]
                for start, end in spans:
                    size = (end - start + 0.004, RAFTER / 14 + 0.004, 0.016)
                    stage.roof.pat(size, (side * (start + end) / 2, y, 0), varied(ROOFBOARD, 0.25))
            if side > 0 and first < SKYLIGHT[2]:
                with stage.at((SKYLIGHT[2], -RAFTER / 14, 0)):
                    window(stage, 1.1, 1, (2, 2))
        for z in steps(first + 0.1, last - 0.1, rafters):
            timber(stage.roof, (side * 4, KNEE, z), (0, RIDGE, z), 0.1)
    timber(stage.roof, (0, RIDGE - 0.05, first - 0.1), (0, RIDGE - 0.05, last + 0.1), 0.13)


def frame(attic: Stage) -> None:
    """The ties, their posts, and the boards across them where more is stored."""
    for z in TIES:
        timber(attic.roof, (-2, 3, z), (2, 3, z), 0.09)
        timber(attic.roof, (0, 3, z), (0, RIDGE, z), 0.07)
    for side in (-1, 1):
        timber(attic.roof, (side * 3.93, KNEE, -5), (side * 3.93, KNEE, 3), 0.1)
        for post in (-4.85, *TIES, 2.8):
            timber(attic.roof, (side * 3.93, -0.05, post), (side * 3.93, KNEE, post), 0.08)
        with attic.at((side * 3.96, 0, -1), -side * 90):
            plaster(attic, 8, KNEE + 0.15)
            bricks(attic.walls, 1.2, 0.7, (side * 0.9, 0.7, 0), True)
    for x in (-1, -0.7):
        attic.clay.plank((0.27, 0.04, 2.5), (x, 3.11, 0), varied(PINE), (0, chance.uniform(-2, 2), 0))
    furniture.suitcase(attic.clay, (0.7, 0.22, 0.45), (-0.8, 3.13, 0.7), LEATHER, 80)
    lumber.carpet(attic.clay, (0.75, 3.2, -1.4), (0.95, 3.2, 1.4), OXBLOOD)
    with attic.at((1.45, 2.95, -3)):
        lumber.birdcage(attic, 0.22)


def garland(stage: Stage, start: Point, end: Point, count: int, are_lamps: bool) -> None:
    """A sagging string of paper lamps or of flags."""
    points = [Vector(start).lerp(Vector(end), share) for share in steps(0, 1, count + 1)]
    for point, share in zip(points, steps(0, 1, count + 1), strict=True):
        point.y -= 1.3 * share * (1 - share)
    stage.clay.roll(points, (0.007, 0.007), IRON, count + 1, 3)
    yaw = math.degrees(math.atan2(start[2] - end[2], end[0] - start[0]))
    for i, point in enumerate(points[1:-1]):
        if are_lamps:
            colour = ((1, 0.55, 0.18), (0.9, 0.24, 0.1), (1, 0.72, 0.35))[i % 3]
            stage.glow.lathe(((0, -0.1), (0.035, -0.08), (0.04, -0.045), (0, 0)), point, colour, 6)
            continue
        for turn in (0, 180):
            with stage.at(point, yaw + turn, chance.uniform(-1, 1)):
                stage.clay.cutout([(-0.1, 0), (0, -0.24), (0.1, 0)], 0.006, PAINTS[i % 4])


def bench(stage: Stage) -> None:
    """The bench, with its turntable and its lamp. The puzzle needs the rest of its top."""
    with stage.at((0, 0, -4.3)):
        stage.floor.slab((1.7, 0.07, 0.85), (0, 0.815, 0), (0.46, 0.29, 0.15))
        for x in (-0.75, 0.75):
            for z in (-0.32, 0.32):
                stage.clay.plank((0.08, 0.8, 0.08), (x, 0.4, z), WALNUT)
        stage.clay.plank((1.5, 0.13, 0.66), (0, 0.72, 0), OAK)
        stage.clay.bead(0.025, (0, 0.72, 0.35), CREAM)
        carton(stage.clay, (0.5, 0.34, 0.4), (-0.3, 0, -0.1), 8)
        stage.solid((1.7, 0.85, 0.85))
    stage.clay.lathe(((0.2, 0), (0.205, 0.01), (0.198, 0.018), (0, 0.018)), (0, 0.85, -4.4), SLATE, 28)
    stage.clay.lathe(((0.09, 0), (0.07, 0.03), (0, 0.035)), (-0.7, 0.85, -4.6), SLATE)
    arm = [(-0.7, 0.85, -4.6), (-0.72, 1.3, -4.6), (-0.62, 1.56, -4.5), (-0.46, 1.58, -4.36)]
    stage.clay.roll(arm, (0.012, 0.012), SLATE, 10, 6)
    stage.glaze.roll([(-0.48, 1.61, -4.36), (-0.41, 1.5, -4.33)], (0.02, 0.07, 0.1), TERRACOTTA, 4)
    wares.brushes(stage, (0.74, 0.85, -4.64))


def gable(stage: Stage) -> None:
    """The far wall, with the round window, the child's pictures and the broken horse's shelf."""
    plaster(stage, 8, RIDGE + 0.1, [(-0.52, 2.23, 0.52, 3.27)])
    with stage.at((0, ROUND_WINDOW[1], 0)):
        stage.clay.lathe(((0.8, -0.02), (0.78, 0.03), (0.54, 0.04), (0.5, -0.12)), (0, 0, 0), WALNUT, 24, (90, 0, 0))
        for angle in steps(0, 360, 22)[:-1]:
            with stage.at((0, 0, 0.035), roll=angle):
                stage.clay.pat((0.17, 0.21, 0.03), (0, 0.685, 0), varied((0.46, 0.19, 0.1), 0.3))
        stage.clay.hoop(0.53, (0, 0, 0.03), 0.045, OAK)
        for turn in (0, 90):
            stage.clay.plank((1.06, 0.05, 0.05), (0, 0, -0.03), OAK, (0, 0, turn))
        night(stage, 1.1, 1.1, 0.2, (0.21, 0.26))
    wares.shelf(stage, 1.3, (2.3, 1.425, 0), 0.34)
    for i, colour in enumerate((TERRACOTTA, SLATE, MOSS, PAINTS[1])):
        stage.clay.plank((0.05, 0.24 - 0.02 * (i % 3), 0.18), (2.72 + 0.055 * i, 1.54, 0.13), colour)
    for i, (x, y) in enumerate(((-0.2, 1.42), (0.2, 1.55), (0.6, 1.36), (-1.3, 1.6), (-1.62, 1.42))):
        lumber.scribble(stage, (x, y, 0), i % 3)
    with stage.at((-2.2, 2.3, 0), roll=-18):
        lumber.kite(stage)
    bricks(stage.walls, 1, 0.6, (1.4, 2.3, 0), True)
    with stage.at((1.55, 0, 0.32), -8):
        lumber.dolls_house(stage)
    carton(stage.clay, (0.6, 0.5, 0.5), (3.45, 0, 0.4), -10)
    carton(stage.clay, (0.45, 0.36, 0.4), (3.5, 0.5, 0.38), 12, True)
    carton(stage.clay, (0.55, 0.42, 0.45), (2.7, 0, 0.34), 5, True)
    stage.solid((1.5, 0.8, 0.65), (3.15, 0, 0.33))
    with stage.at((-1.4, 0, 0.36)):
        lumber.sheeted_figure(stage)
    stage.clay.rod((1.5, 2.15, 0), (1.5, 2.2, 0.48), 0.014, IRON, 5)
    with stage.at((1.5, 1.95, 0.45)):
        wares.lantern(stage, 26000)


def eaves(stage: Stage) -> None:
    """What is pushed back behind the covers, against the low walls."""
    with stage.at((-3.96, 0, 0), 90):
        for x, size, lean in ((-0.35, (0.62, 0.85), 12), (0.38, (0.42, 0.5), 16), (2.15, (0.8, 0.6), 14)):
            with stage.at((x, 0, 0.2 + lean / 200), pitch=-lean):
                furniture.picture(stage, size, (0, size[1] / 2 + 0.05, 0))
        wares.shelf(stage, 1.5, (-1.9, 1.2, 0), 0.28)
        wares.glazed_row(stage, 1.4, (-1.9, 1.2, 0.15), 4, 0.3)
        wares.shelf(stage, 1.4, (2, 1.15, 0), 0.28)
        furniture.books(stage.clay, (1.6, 1.15, 0.15), 4)
        wares.candle(stage, (2.35, 1.15, 0.2))
        for y, tall in ((0, 0.5), (0.5, 0.44), (0.94, 0.36)):
            carton(stage.clay, (tall + 0.1, tall, 0.42), (4.5, y, 0.26), chance.uniform(-8, 8))
    with stage.at((3.96, 0, 0), -90):
        for y in (0.5, 1.1):
            wares.shelf(stage, 1.7, (-2, y, 0), 0.3)
        wares.ware_board(stage, 1.5, (-2, 0.5, 0.16), 5, "jar", 0.28, BISCUIT)
        with stage.at((-2.2, 1.1, 0.16)):
            lumber.train(stage)
        wares.candle(stage, (-1.45, 1.1, 0.2))
        pot(stage.glaze, (-1.7, 1.1, 0.15), 0.24, COBALT, "jar", 10)
        lumber.carpet(stage.clay, (0.55, 0.03, 0.3), (0.7, 1.5, 0.14), TEAL)
        lumber.carpet(stage.clay, (0.85, 0.03, 0.3), (1.12, 1.3, 0.14), ROSE)
    for x, z in ((-2.45, 0.55), (-2.45, -2.75), (2.45, -2.95), (2.45, 0.05)):
        stage.clay.rod((x, 2.68, z), (x, 2.38, z), 0.006, IRON, 4)
        with stage.at((x, 2.15, z)):
            wares.lantern(stage, 0)
            stage.spot((0, -0.16, 0), (x * 0.17, -1, 0), 170000, degrees=100)


def near_end(stage: Stage) -> None:
    """The wall with the doorway, seen from the attic. Along it, x is the room's -x."""
    plaster(stage, 8, RIDGE + 0.1, [(-0.56, -0.05, 0.56, 2.12)])
    door_frame(stage)
    stage.walls.plank((0.86, 3.4, 0.4), (1.5, 1.7, 0.19), (0.16, 0.07, 0.04))
    bricks(stage.walls, 0.86, 3.4, (1.5, 0, 0.39), length=0.3)
    for side in (-1, 1):
        with stage.at((1.5 + side * 0.43, 0, 0.2), side * 90):
            bricks(stage.walls, 0.4, 3.4, (0, 0, 0), length=0.3)
    stage.solid((0.88, 3, 0.42), (1.5, 0, 0.2))
    with stage.at((-2.75, 0, 0.72), 38):
        lumber.den(stage)
    with stage.at((3.15, 0, 0.42), -4):
        lumber.chest(stage.clay, (1.1, 0.62, 0.56), MOSS)
        furniture.suitcase(stage.clay, (0.8, 0.22, 0.48), (0, 0.6, 0), LEATHER, 7)
        furniture.suitcase(stage.clay, (0.6, 0.18, 0.4), (0.05, 0.82, 0), OXBLOOD, -12)
        stage.solid((1.1, 1, 0.58))
    with stage.at((2.25, 0, 0.55), 20):
        lumber.dress_form(stage)
    for y, size, is_open in ((0, 0.6, False), (0.6, 0.48, False), (1.08, 0.36, True)):
        carton(stage.clay, (size + 0.12, size, 0.5), (-1.25, y, 0.3), chance.uniform(-10, 10), is_open)
    stage.solid((0.72, 1.4, 0.55), (-1.25, 0, 0.3))
    stage.clay.rod((1.75, 2.1, 0.38), (1.85, 2.2, 0.85), 0.014, IRON, 5)
    with stage.at((1.85, 1.95, 0.82)):
        wares.lantern(stage, 34000)
    furniture.picture(stage, (0.6, 0.44), (-0.05, 2.75, 0), -7)
    stage.clay.hoop(0.36, (-1.9, 1.9, 0.04), 0.02, PAINTS[0])


def open_floor(stage: Stage) -> None:
    """What stands out in the room, between the ways to the covers."""
    with stage.at((0.1, 0, -1.1), -7):
        rug(stage, (1.9, 3), (0.1, 0.17, 0.3), (0.42, 0.09, 0.06), (0.62, 0.52, 0.36))
    with stage.at((-1.1, 0, -2.95), -28):
        lumber.rocking_horse(stage)
    with stage.at((1.5, 0, 0.55), -35):
        lumber.sheeted_chair(stage)
    with stage.at((-1.45, 0, 1.05), 12):
        lumber.drape(stage, (0.36, 0.3), lambda x, z: 0.62 + 0.25 / (1 + math.exp((x - 0.1) * 9)), (0.55, 0.56, 0.55))
    with stage.at((0.95, 0, -3.5), 20):
        lumber.blocks(stage)
    with stage.at((-1.3, 0, -0.5), 40):
        lumber.train(stage)
    stage.glaze.ball(
        (0.13, 0.13, 0.13), (1.95, 0.13, -3.9), lambda it: PAINTS[0] if abs(it.z) > 0.05 else CREAM, (20, 50, 0), 8
    )


def panelling(stage: Stage, left: float, right: float) -> None:
    """Boards under a rail, along part of a wall."""
    count = round((right - left) / 0.24)
    wide = (right - left) / count
    for i in range(count):
        stage.walls.pat((wide + 0.002, 0.9, 0.016), (left + (i + 0.5) * wide, 0.44, 0.01), varied(OAK))
    stage.clay.plank((right - left, 0.07, 0.07), ((left + right) / 2, 0.9, 0.02), WALNUT)


def landing_walls(stage: Stage) -> None:
    """The landing is papered in stripes. Its door is the one from the hall."""
    with stage.at((0, 0, 3.1)):
        plaster(stage, 4.9, RIDGE + 0.1, [(-0.56, -0.05, 0.56, 2.12)])
        for side in (-1, 1):
            curtain(stage, (side * 0.98, 2.3, 0.13), -side * 0.5, 2.25, (0.4, 0.07, 0.06))
        stage.clay.rod((-1.1, 2.3, 0.13), (1.1, 2.3, 0.13), 0.022, IRON)
        for i, y in enumerate((1, 1.09, 1.15, 1.27)):
            stage.clay.pat((0.16, 0.014, 0.004), (1.16, y, 0.012), PAINTS[i])
        lumber.scribble(stage, (-1.25, 1.3, 0), 1)
        panelling(stage, -2.4, -0.65)
        panelling(stage, 0.65, 2.4)
        garland(stage, (-1.9, 2.9, 0.12), (1.9, 2.9, 0.12), 12, False)
        for x, y, size in ((1.6, 1.95, (0.34, 0.26)), (2.05, 1.7, (0.2, 0.28))):
            furniture.picture(stage, size, (x, y, 0), chance.uniform(-5, 5))
        with stage.at((-1.85, 0.52, 0.48), 25, scale=0.9):
            lumber.bear(stage)
        furniture.picture(stage, (0.4, 0.5), (-1.75, 1.75, 0), 4)
        with stage.at((1.8, 0, 0.32)):
            wares.bench(stage, (0.85, 0.8, 0.5), OAK)
            furniture.books(stage.clay, (0.2, 0.8, 0), 3)
            wares.candle(stage, (-0.2, 0.8, 0.08), 26000, 0.24)
        with stage.at((-1.85, 0, 0.5), 25):
            furniture.chair(stage, TEAL)
    with stage.at((0, 0, 6.9), 180):
        plaster(stage, 4.9, RIDGE + 0.1)
        door_frame(stage)
        with stage.at((-0.5, 0, 0.02)):
            door_leaf(stage.clay, (0.2, 0.36, 0.13))
        panelling(stage, -2.4, -0.65)
        panelling(stage, 0.65, 2.4)
        bricks(stage.walls, 1.3, 0.7, (0.5, 2.45, 0), True)
        stage.clay.rod((-0.85, 2.1, 0), (-0.85, 2.2, 0.38), 0.014, IRON, 5)
        with stage.at((-0.85, 1.95, 0.35)):
            wares.lantern(stage, 24000)
        furniture.coat(stage, (1.1, 1.8, 0.02), 1.1, ROSE)
        furniture.portrait(stage, (-1.6, 1.7, 0))
        furniture.plant(stage, (-1.8, 0, 0.4), 1)
        carton(stage.clay, (0.6, 0.5, 0.5), (1.95, 0, 0.35), 6, True)
    for side in (-1, 1):
        with stage.at((side * 2.4, 0, 5), -side * 90):
            for i, x in enumerate(steps(-1.8, 1.8, 18)):
                stage.walls.pat((0.202, 2, 0.004), (x, 1.85, 0), (0.2, 0.33, 0.3) if i % 2 else (0.55, 0.52, 0.38))
            panelling(stage, -1.9, 1.9)
            furniture.picture(stage, (0.7, 0.5), (-0.5, 1.7, 0), side * 3)
            wares.plate(stage.glaze, (0.6, 1.75, 0.01), 0.2, COBALT, 90)


def build(attic: Stage, landing: Stage) -> None:
    shell()
    for stage, first, last, rafters in ((attic, -5, 3, 6), (landing, 3.1, 7, 3)):
        with stage.at((0, 0, (first + last) / 2), pitch=-90):
            boards(stage.floor, 8 if stage is attic else 5, last - first + 0.1, FLOORBOARD)
        roof(stage, first, last, rafters)
    frame(attic)
    bench(attic)
    with attic.at((0, 0, -4.95)):
        gable(attic)
    with attic.at((0, 0, 2.92), 180):
        near_end(attic)
    eaves(attic)
    open_floor(attic)
    garland(attic, (-2.6, 2.55, -1), (1.7, 2.95, -3), 11, True)
    garland(attic, (-1.8, 2.95, 1), (2.6, 2.55, -1), 11, True)
    garland(attic, (-2.2, 2.75, 2.8), (1.9, 2.92, 1), 11, False)
    for opening, lux, radius, strength in ((ROUND_WINDOW, 26000, 0.56, 1.6), (SKYLIGHT, 9000, 0.55, 0.6)):
        moonlight(attic, opening, MOONWAY, radius * 1.25, lux)
        moonbeam(attic, opening, MOONWAY, radius, strength)
    attic.panel((0, 2.55, -4.6), (0, 2.2, 0), 130000, side=0.9)
    attic.panel((0, 1.9, 2.2), (0, 2.4, -5), 120000, side=1.2)
    attic.point((0, 2.3, 0.1), 20000, LAMPLIGHT, 0.4)
    attic.spot((0.5, 2.3, -3.5), (0, 0.85, -4.35), 95000, degrees=80)
    attic.spot((0, 2, 3.6), (0, 0, 1.6), 110000, degrees=70)
    landing_walls(landing)
    with landing.at((0, 0, 5), 2):
        rug(landing, (1.1, 2.8), (0.3, 0.05, 0.04), TEAL, (0.62, 0.48, 0.28))
    with landing.at((-0.9, 2.55, 4.6)):
        wares.pendant(landing, 1.2, COBALT, 260000, 175)
    landing.panel((0, 2, 6.4), (0, 2.4, 3), 60000)

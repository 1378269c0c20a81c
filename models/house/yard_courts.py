"""The yard's three parts: a walled garden before the house, the hedged lane, and the goose's corner."""

import math

from clay import OCHRE, SOOT, UMBER, WOOD
from house.fittings import spot
from house.handwork import DICE, LYING, ORIGIN, Lamp, Stage, Work, about, barrier, circle, dim, spread
from house.set_pieces import (
    BRICKS,
    CANDLE,
    CHALK,
    COBALT,
    IRON,
    PLANKS,
    RUST,
    STRAW,
    TEAL,
    arch_line,
    bunting,
    courses,
    crate,
    lantern,
    pierced,
    sack,
    ware,
)
from house.yard_house import STONES, front
from house.yard_plants import (
    BARK,
    GREEN,
    LIME,
    PINK,
    VIOLET,
    WHITE,
    YELLOW,
    apple,
    bloom,
    border,
    clump,
    creeper,
    flags,
    greenery,
    hedge,
    lawn,
    tuft,
)
from studio import Point

# The values of Z at which one part gives way to the next.
GATE, CRATES = 6, -14.7
# Where the lanterns of Tatters, the Goose and the table hang.
CROW_LAMP, GOOSE_LAMP, TABLE_LAMP = (-1, 2.45, 9.6), (-1.35, 2.3, -21.8), (0.35, 2.3, -24.2)


def lamp_post(stage: Stage, foot: Point, lamp: Point, lumens: float) -> None:
    """Bends a crook from a point on the ground to over a lantern."""
    x, _, z = foot
    top = lamp[1] + 0.5
    crook = [
        foot,
        (x, top * 0.5, z),
        (x, top - 0.1, z),
        ((x + lamp[0]) / 2, top + 0.25, (z + lamp[2]) / 2),
        (lamp[0], top, lamp[2]),
    ]
    stage.clay.roll(crook, (0.06, 0.04, 0.02), UMBER, 12, 7)
    lantern(stage, lamp, lumens * 0.7, 0.25)
    stage.lamps.append(Lamp(lamp, lumens * 2.8, CANDLE, target=(lamp[0] * 0.8, 0, lamp[2]), cone=105))
    barrier(f"post {x} {z}", (0.1, 2.4, 0.1), (x, 1.2, z))


def pier(stage: Stage, at: Point, flower: Point) -> None:
    with stage.at(at):
        for yaw in (0, 90, 180, 270):
            with stage.at(ORIGIN, (0, yaw, 0)), stage.at((0, 0, 0.41)):
                courses(stage.clay, pierced(0.38), (0, 2.4), (0.62, 0.34, 0.03), BRICKS)
        stage.clay.box((0.98, 0.16, 0.98), (0, 2.46, 0), STONES[1])
        ware(stage.glaze, "jar", (0, 2.54, 0), 0.55, COBALT, CHALK)
        clump(stage.fine, (0, 3.12, 0), flower, 0.27)


def brick_wall(stage: Stage, length: float) -> None:
    courses(stage.clay, pierced(length / 2), (0, 2), (0.75, 0.33, 0.04), BRICKS)
    stage.clay.box((length, 2, 0.3), (0, 1, -0.2), BRICKS[2])
    stage.clay.box((length, 0.14, 0.5), (0, 2.05, -0.16), STONES[0])


def pumpkin(lump: Work, at: Point, size: float) -> None:
    with lump.at(at, (about(8), about(90), about(8)), size):
        profile = ((0.4, 0), (0.95, 0.35), (0.95, 0.85), (0.5, 1.25), (0, 1.1))
        spokes = [
            (cos * (1 - 0.13 * (i % 2)), sin * (1 - 0.13 * (i % 2)))
            for i, (cos, sin) in enumerate([*circle(14), (1, 0)])
        ]
        lump.grid([[(out * cos, y, -out * sin) for cos, sin in spokes] for out, y in profile], (0.95, 0.33, 0.04))
        lump.cord([(0, 1.1, 0), (0.15, 1.55, 0)], 0.09, GREEN)
    for cos, sin in circle(4, about(1)):
        lump.leaf((at[0] + cos * size, 0.05, at[2] + sin * size), (cos * 0.3, 1, sin * 0.3), 0.34, greenery())


def staging(stage: Stage) -> None:
    """Adds three shelves of flowerpots, stepped against a wall."""
    for step in range(3):
        y, z = 1.15 - 0.36 * step, 0.16 + 0.24 * step
        stage.clay.box((2.2, 0.05, 0.26), (0, y, z), PLANKS[step])
        for side in (-1, 1):
            stage.clay.box((0.07, y, 0.22), (side, y / 2, z), UMBER)
        for i, x in enumerate(spread(-0.85, 0.85, 4)):
            if (i + step) % 2:
                ware(
                    stage.glaze,
                    DICE.choice(("jug", "bottle", "jar")),
                    (x, y, z),
                    0.32,
                    DICE.choice((COBALT, TEAL, OCHRE)),
                    CHALK,
                )
            else:
                ware(stage.clay, "planter", (x, y, z), 0.22, RUST)
                clump(stage.fine, (x, y + 0.25, z), DICE.choice((PINK, WHITE, VIOLET)), 0.14)


def bench(lump: Work) -> None:
    for y, z, tilt in ((0.45, 0.2, 90), (0.45, 0.42, 90), (0.7, 0.09, 0), (0.93, 0.07, 0)):
        lump.box((1.7, 0.19, 0.05), (0, y, z), TEAL, (tilt, 0, 0))
    for x in (-0.7, 0.7):
        lump.box((0.08, 0.43, 0.42), (x, 0.21, 0.3), IRON)
        lump.box((0.07, 1, 0.05), (x, 0.5, 0.04), IRON)


def strew(stage: Stage, across: Point, along: Point, count: int) -> None:
    """Scatters tufts and daisies on both sides of the track."""
    for i in range(count):
        at = ((-1) ** i * DICE.uniform(across[0], across[1]), 0, DICE.uniform(along[0], along[1]))
        tuft(stage.fine, at)
        if i % 3 == 0:
            bloom(stage.fine, (at[0] + 0.1, 0.05, at[2]), (about(0.3), 1, 0.2), 0.05, WHITE)


def fallen(stage: Stage, x: float, z: float, count: int) -> None:
    for _ in range(count):
        apple(stage.fine, (x + about(0.8), 0.055, z + about(0.8)), 0.075)


def walled_garden(stage: Stage) -> None:
    lawn(stage.clay, 6, 15.5, GATE)
    flags(stage.clay, 14.2, 6.5)
    strew(stage, (0.8, 4.6), (7, 14.5), 60)
    with stage.at((0, 0, 15.3), (0, 180, 0)):
        front(stage)
    for side in (-1, 1):
        with stage.at((side * 5.45, 0, 11), (0, -side * 90, 0)):
            brick_wall(stage, 8.8)
            creeper(
                stage.fine,
                [(side * 3, 0, 0), (side * 2.6, 1.2, 0), (side * 1.2, 1.7, 0), (-side, 1.8, 0)],
                50,
                (YELLOW, PINK)[side > 0],
            )
        with stage.at((side * 4.3, 0, 6.7)):
            brick_wall(stage, 2.4)
        pier(stage, (side * 2.8, 0, 6.3), WHITE)
        border(stage.fine, (side * 2.2, 0, 14.8), (side * 5, 0, 14.8), 0.55)
        border(stage.fine, (side * 5.05, 0, 7.2), (side * 5.05, 0, 10.2), 0.55)
        border(stage.fine, (side * 3.4, 0, 7), (side * 4.6, 0, 7), 0.5)
        bunting(stage, (side * 2.8, 2.7, 6.6), (side * 2.6, 3.6, 15.1), 0.35, 26)
    with stage.at((5.4, 0, 12), (0, -90, 0)):
        staging(stage)
    with stage.at((-5.4, 0, 12.2), (0, 90, 0)):
        bench(stage.clay)
        ware(stage.glaze, "jug", (0.5, 0.47, 0.3), 0.28, CHALK, COBALT)
    barrier("staging", (0.8, 1.2, 2.2), (5.05, 0.6, 12))
    barrier("bench", (0.55, 0.48, 1.7), (-5.12, 0.24, 12.2))
    for x, z, size in ((-2.5, 8.3, 0.26), (-2.05, 7.5, 0.19), (-3.1, 7.7, 0.3), (-3.3, 8.8, 0.18), (-1.2, 7.6, 0.14)):
        pumpkin(stage.fine, (x, 0, z), size)
    for x, z, height, shape, colour in ((3.1, 7.3, 0.95, "jar", TEAL), (2.45, 7.15, 0.6, "jug", OCHRE)):
        ware(stage.glaze, shape, (x, 0, z), height, colour, CHALK, 12)
    barrier("urns", (1.25, 0.9, 0.7), (2.85, 0.45, 7.2))
    fallen(stage, 3.7, 9.3, 7)
    lamp_post(stage, (-2.3, 0, 9.6), CROW_LAMP, 1.5e5)
    lantern(stage, (4.9, 1.75, 13.4), 3e4, 0.05)
    stage.clay.cord([(5.45, 2, 13.4), (4.9, 2.06, 13.4)], 0.018, IRON)


def lane(stage: Stage) -> None:
    lawn(stage.clay, 3, GATE, CRATES)
    flags(stage.clay, 5.4, -14.2)
    strew(stage, (0.8, 2.1), (CRATES, GATE), 70)
    for side in (-1, 1):
        with stage.at((side * 2.5, 0, (GATE + CRATES) / 2), (0, -side * 90, 0)):
            hedge(stage, GATE - CRATES)
        for near, far in ((5.2, 2.6), (1.2, -1.6), (-3.5, -6.3), (-7.8, -10.4), (-11.8, -14)):
            border(stage.fine, (side * 2.2, 0, near), (side * 2.2, 0, far))
    for side, z in ((1, 3.7), (-1, -0.7), (1, -5), (-1, -9.2), (1, -12.9)):
        lamp_post(stage, (side * 2.35, 0, z), (side * 1.35, 2.6, z), 1.5e5)
    bunting(stage, (2.35, 3.1, 3.7), (-2.35, 3.1, -0.7), 0.25, 18)
    bunting(stage, (-2.35, 3.1, -0.7), (2.35, 3.1, -5), 0.25, 18)


def goose_house(stage: Stage) -> None:
    clay = stage.clay
    for yaw in (0, 90, 180, 270):
        with stage.at(ORIGIN, (0, yaw, 0)):
            for x in spread(-0.56, 0.56, 5):
                high = 1.1 + (yaw % 180 == 0) * (0.68 - abs(x)) * 0.85
                clay.pad((0.28, high, 0.025), (x, high / 2, 0.72), (0.3, 0.52, 0.6))
    line = arch_line((0, 0.32, -0.5, 0.15))
    stage.glow.patch(line, (0, 0.6, 0.73), lambda point: (0.5, 0.22, 0.05) if point.y < 0.1 else (0.12, 0.035, 0.01))
    clay.cord([(x, y + 0.6, 0.74) for x, y in line], 0.04, CHALK, 16)
    clay.box((0.6, 0.04, 0.6), (0, 0.07, 1), PLANKS[2], (12, 0, 0))
    for side in (-1, 1):
        for row in range(3):
            clay.box(
                (0.5, 0.07, 1.75),
                (side * (0.17 + 0.3 * row), 1.68 - 0.26 * row, 0),
                dim(RUST, 1 - 0.12 * row),
                (0, 0, -side * 34),
            )
    clay.star((0.11, 0.05), 5, (0, 1.27, 0.73), OCHRE, rise=0.02)
    clay.hoop((0.3, 0.1), (1.15, 0.07, 0.9), STRAW, sides=10)
    for cos, sin in circle(3):
        stage.glaze.blob((0.085, 0.11, 0.085), (1.15 + 0.1 * cos, 0.11, 0.9 + 0.1 * sin), CHALK)
    for _ in range(40):
        stage.fine.spike((0.5 + about(1), 0.02, 1.2 + about(0.5)), (about(0.3), 0.03, about(0.3)), 0.016, STRAW)


def pond(stage: Stage) -> None:
    """It is a puddle deep, so that it needs no collider."""
    stage.glaze.oval(
        (1.25, 0.95), (0, 0.02, 0), lambda point: (0.06, 0.2, 0.4) if point.length else (0.3, 0.6, 0.9), LYING, 16
    )
    for cos, sin in circle(15):
        stage.clay.blob((0.28, 0.11, 0.22), (1.3 * cos, 0.02, sin), DICE.choice(STONES), 3, (0, about(90), 0))
    for x, z in ((-0.5, 0.2), (0.3, -0.35), (0.55, 0.3)):
        stage.fine.oval((0.19, 0.17), (x, 0.03, z), LIME, LYING, 8)
        bloom(stage.fine, (x, 0.06, z), (0.1, 1, 0), 0.08, PINK)
    for _ in range(9):
        foot, way = (1.2 + about(0.2), 0, about(0.7)), (about(0.15), DICE.uniform(0.8, 1.3), about(0.15))
        stage.fine.spike(foot, way, 0.025, greenery())
        stage.fine.blob((0.028, 0.1, 0.028), [a + b * 0.82 for a, b in zip(foot, way, strict=True)], WOOD, 3)


def harvest(stage: Stage) -> None:
    """Adds crates of apples, sacks, a ladder and a hive along the far hedge."""
    for x, y, yaw in ((0.2, 0, 4), (1.05, 0, -6), (0.55, 0.5, 12)):
        crate(stage.clay, (0.8, 0.5, 0.6), (x, y, 0), yaw)
    for i in range(8):
        apple(stage.fine, (0.31 + 0.16 * (i % 4) + about(0.02), 1.06, 0.16 * (i // 4) - 0.08), 0.08)
    sack(stage.clay, (-0.65, 0, 0.05), 0.75, (0.62, 0.48, 0.28))
    with stage.at((2.15, 0, 0.35), (-14, -20, 0)):
        for x in (-0.22, 0.22):
            stage.clay.cord([(x, 0, 0), (x * 0.6, 3.1, 0)], 0.035, PLANKS[2])
        for y in spread(0.35, 2.8, 8):
            stage.clay.cord([(-0.21, y, 0), (0.21, y, 0)], 0.022, PLANKS[0])
    stage.clay.box((0.7, 0.4, 0.6), (-1.6, 0.2, 0), STONES[0])
    for row in range(6):
        stage.clay.hoop((0.28 * math.cos(row * 0.28), 0.06), (-1.6, 0.45 + 0.095 * row, 0), STRAW, sides=10)
    stage.clay.oval((0.06, 0.05), (-1.6, 0.47, 0.345), SOOT)


def goose_corner(stage: Stage) -> None:
    lawn(stage.clay, 6, CRATES, -28.6)
    flags(stage.clay, -16.3, -23.4)
    strew(stage, (0.9, 4.8), (-27.5, -20), 70)
    for side in (-1, 1):
        for x, z, yaw, length in ((2.5, -16.85, -90, 4.5), (4.6, -19.5, 180, 3.4), (5.5, -23.8, -90, 9.6)):
            with stage.at((side * x, 0, z), (0, side * yaw, 0)):
                hedge(stage, length)
        pier(stage, (side * 2.8, 0, -19.2), PINK)
        border(stage.fine, (side * 3.4, 0, -19.9), (side * 5, 0, -19.9), 0.6)
        border(stage.fine, (side * 5.15, 0, -20.6), (side * 5.15, 0, -25 - (side > 0) * 2.5), 0.7)
    with stage.at((0, 0, -28.1)):
        hedge(stage, 12)
    with stage.at((-4, 0, -26.6), (0, 35, 0)):
        goose_house(stage)
    with stage.at((3.3, 0, -22.6)):
        pond(stage)
    with stage.at((0, 0, -27.55)):
        harvest(stage)
    barrier("goose house", (1.8, 1.7, 1.8), (-4.1, 0.85, -26.7))
    barrier("harvest", (3.5, 1, 0.7), (-0.25, 0.5, -27.6))
    fallen(stage, 3, -26, 9)
    lamp_post(stage, (-3, 0, -21.4), GOOSE_LAMP, 1.2e5)
    bough = [(2.9, 1.9, -26.9), (2.1, 2.75, -25.9), (1, 2.9, -24.8), (0.1, 2.95, -24)]
    stage.clay.roll(bough, (0.15, 0.08, 0.03), BARK, 9, 7)
    for x, y, z in ((1.5, 2.86, -25.3), (1, 2.9, -24.8), (2.1, 2.75, -25.9)):
        stage.fine.cord([(x, y, z), (x, y - 0.2, z)], 0.008, UMBER)
        apple(stage.fine, (x, y - 0.26, z), 0.09)
        for _ in range(3):
            stage.fine.blob(
                (0.17, 0.03, 0.08),
                (x + about(0.12), y + 0.08, z + about(0.08)),
                greenery(),
                3,
                (about(30), about(90), 25),
            )
    lantern(stage, TABLE_LAMP, 2.2e5, 0.38)
    stage.lamps.append(Lamp((-3.4, 0.6, -25.7), 2.5e4, CANDLE, 0.2))
    bunting(stage, (-3, 2.85, -21.4), (2.8, 2.9, -19.4), 0.2, 18)
    bunting(stage, (-4, 1.8, -26.6), (2.8, 3, -27), 0.3, 22)
    spot("fireflies", (0, 1.2, -24), Dust="half_size: (4, 0.9, 3), count: 30")

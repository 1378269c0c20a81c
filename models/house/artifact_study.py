"""The potter's study, where the parcel waits: books, a fire, and the moon at the window."""

from clay import OCHRE, SLATE, SOOT, UMBER, WOOD
from house.artifact_shell import SIDE, SPAN, Design, far_end, near_end
from house.fittings import mark, spot, table
from house.handwork import DICE, FACING, ORIGIN, Lamp, Stage, Work, about, barrier, circle, dim, mix, spread
from house.set_pieces import (
    BRASS,
    BRICKS,
    CANDLE,
    CHALK,
    COBALT,
    IRON,
    MOONLIGHT,
    PLANKS,
    RUST,
    SHAPES,
    TEAL,
    alcove,
    candle,
    courses,
    door,
    light_shaft,
    pierced,
    plate,
    surround,
    ware,
)
from studio import Point

CEILING = 3.7
PAPER, WINE, OAK = (0.1, 0.22, 0.17), (0.36, 0.05, 0.05), (0.24, 0.12, 0.06)
SPINES = (WINE, TEAL, OCHRE, SLATE, RUST, (0.6, 0.5, 0.33))
WINDOW = (0, 1.2, 1.05, 2.2)


def floor(stage: Stage) -> None:
    with stage.at(ORIGIN, (0, 0, 90)):
        courses(stage.clay, pierced(SIDE), (-SPAN, SPAN), (2.2, 0.35, 0.015), [dim(plank, 0.75) for plank in PLANKS])
    rings = ((2.15, OCHRE), (2.03, WINE), (1.75, CHALK), (1.67, SLATE), (1.35, OCHRE), (1.28, WINE), (0, WINE))
    for (outer, colour), (inner, _) in zip(rings, rings[1:], strict=False):
        stage.clay.turn(((outer, 0.004), (outer - 0.03, 0.014), (inner, 0.012)), (0, 0.1, 0), colour, 28, FACING)
    for i, (cos, sin) in enumerate(circle(18)):
        stage.clay.star((0.12, 0.05), 4, (1.51 * cos, 0.1 + 1.51 * sin, 0.017), CHALK, (0, 0, i * 20))


def papered(lump: Work, left: float, right: float) -> None:
    """Hangs striped paper over a panelled dado."""
    edges = spread(left, right, round((right - left) / 0.6) + 1)
    for start, end in zip(edges, edges[1:], strict=False):
        lump.panel((start, end - 0.14), (1.1, CEILING), -0.03, PAPER)
        lump.panel((end - 0.14, end), (1.1, CEILING), -0.03, mix(PAPER, OCHRE, 0.22))
        lump.pad((end - start, 1.1, 0.06), ((start + end) / 2, 0.55, 0), OAK)
        for y in (1.6, 2.3, 3):
            lump.star((0.08, 0.03), 4, ((start + end) / 2 - 0.07, y, -0.025), mix(PAPER, CHALK, 0.3))
    lump.box((right - left, 0.09, 0.1), ((left + right) / 2, 1.12, 0), WOOD)


def wall(stage: Stage) -> None:
    papered(stage.clay, -SIDE, SIDE)


def books(lump: Work, left: float, right: float, y: float) -> None:
    x = left
    while x < right - 0.1:
        wide, high = DICE.uniform(0.08, 0.15), DICE.uniform(0.28, 0.42)
        if DICE.random() < 0.1 and x < right - 0.35:
            ware(lump, DICE.choice(("jar", "bottle")), (x + 0.16, y, 0.2), 0.33, DICE.choice((CHALK, COBALT)), OCHRE, 8)
            x += 0.33
            continue
        at = (x + wide / 2, y + high / 2, 0.3 + about(0.02))
        lump.pad((wide, high, 0.12), at, DICE.choice(SPINES), (0, 0, about(3)), 0.7)
        lump.panel((x + wide * 0.3, x + wide * 0.7), (y + high * 0.55, y + high * 0.66), at[2] + 0.004, BRASS)
        x += wide


def bookcase(lump: Work) -> None:
    lump.panel((-0.9, 0.9), (0, 3.2), 0.03, dim(OAK, 0.4))
    for side in (-1, 1):
        lump.box((0.09, 3.2, 0.4), (side * 0.9, 1.6, 0.2), OAK)
    for y in spread(0.2, 3.2, 6):
        lump.box((1.9, 0.08, 0.42), (0, y, 0.21), WOOD)
        if y < 3:
            books(lump, -0.84, 0.86, y + 0.04)


def window(stage: Stage) -> None:
    clay = stage.clay
    courses(clay, pierced(SPAN, [WINDOW]), (0, CEILING), (1.3, 0.31, 0.012), [PAPER], 0.8)
    surround(clay, WINDOW, 0.3, [WOOD, OAK])
    clay.box((2.9, 0.1, 0.45), (0, 1.02, 0.1), WOOD)
    for x in (-0.42, 0.42):
        clay.box((0.06, 2.4, 0.06), (x, 2.2, -0.05), OAK)
    for y in (1.65, 2.25, 2.85):
        clay.box((2.5, 0.05, 0.05), (0, y, -0.05), OAK)
    stage.sky.grid(
        [[(x, y, -0.5) for x in (-2.4, 2.4)] for y in (0.6, 2, 4.4)],
        lambda at: mix((0.16, 0.36, 0.68), (0.015, 0.05, 0.24), (at.y - 0.8) / 2.4),
    )
    for x, wide, colour in ((-0.9, 1.5, (0.03, 0.11, 0.24)), (1, 1.3, (0.02, 0.07, 0.16))):
        stage.sky.oval((wide, 0.6), (x, 0.9, -0.45 + x * 0.02), colour, sides=18)
    stage.glow.oval((0.27, 0.27), (0.72, 2.65, -0.45), (0.8, 0.8, 0.68), sides=18)
    for _ in range(14):
        stage.glow.star((0.035, 0.012), 4, (about(1.3), 2.6 + about(0.8), -0.47), (0.6, 0.6, 0.5))
    for side in (-1, 1):
        folds = ((0.5, 0.34), (1.4, 0.2), (2.4, 0.42), (3.55, 0.8))
        rows = [
            [(side * (1.65 - wide * i / 8), y, 0.2 + 0.09 * (i % 2)) for i in range(9)][::-side] for y, wide in folds
        ]
        clay.grid(rows, WINE)
    clay.cord([(-1.8, 3.55, 0.25), (1.8, 3.55, 0.25)], 0.035, BRASS)
    for x, shape, high in ((-0.8, "jug", 0.4), (0.75, "bottle", 0.45)):
        ware(stage.glaze, shape, (x, 1.07, 0.16), high, CHALK, COBALT)
    stage.lamps.append(Lamp((2.4, 6.1, -5.5), 5e6, MOONLIGHT, target=(0, 2.2, 0), cone=30))
    stage.lamps.append(Lamp((0, 2.3, 0.9), 3e4, MOONLIGHT, 0.4))
    light_shaft(stage.shaft, (0.1, 2.4, -0.1), (-1.1, 0.4, 2.5), (1, 1.1), (0.03, 0.055, 0.12))


def picture(lump: Work, at: Point, size: float, shape: str) -> None:
    """Frames a drawing of a pot."""
    with lump.at(at, (0, 0, about(4)), size):
        lump.box((0.85, 1.05, 0.07), ORIGIN, dim(BRASS, 0.6))
        lump.panel((-0.34, 0.34), (-0.44, 0.44), 0.045, CHALK)
        half = [(radius * 0.6, y * 0.6 - 0.3) for radius, y in SHAPES[shape][:5]]
        lump.patch([*half, *((-x, y) for x, y in half[::-1])], (0, 0, 0.052), DICE.choice((RUST, COBALT, TEAL)))


def hearth(stage: Stage) -> None:
    clay, mouth = stage.clay, (0, 0.6, -0.01, 0.62)
    clay.box((2.5, 0.06, 1), (0, 0, 0.5), SLATE)
    with stage.at((0, 0, 0.55)):
        courses(clay, pierced(1.1, [mouth]), (0, 1.6), (0.42, 0.2, 0.03), BRICKS)
        surround(clay, mouth, 0.2, [(0.55, 0.48, 0.38)])
        alcove(clay, (0, 0.6, 0.035, 0.62), 0.46, (0.1, 0.05, 0.035))
    for side in (-1, 1):
        clay.box((0.12, 1.6, 0.54), (side * 1.1, 0.8, 0.27), BRICKS[2])
        clay.roll([(side * 0.4, 0.1, 0.42), (-side * 0.25, 0.2, 0.25)], (0.07, 0.06), SOOT, 1, 7)
        candle(stage, (side * 1, 1.72, 0.5), 6e3)
    clay.box((2.6, 0.13, 0.72), (0, 1.66, 0.33), OAK)
    clay.box((1.9, 2.1, 0.3), (0, 2.75, 0.14), (0.6, 0.5, 0.36))
    picture(clay, (0, 2.65, 0.32), 1, "jar")
    for x, shape in ((-0.55, "jug"), (0.6, "bottle")):
        ware(stage.glaze, shape, (x, 1.72, 0.5), 0.3, TEAL, CHALK)
    stage.lamps.append(Lamp((0, 0.5, 0.62), 1.2e5, "#ff9448", 0.15))


def armchair(lump: Work) -> None:
    lump.slab((0.8, 0.3, 0.75), (0, 0.25, 0), WINE)
    lump.blob((0.36, 0.11, 0.38), (0, 0.44, 0.04), dim(WINE, 1.3))
    lump.blob((0.46, 0.58, 0.17), (0, 0.78, -0.34), WINE, 7, (-8, 0, 0))
    lump.blob((0.2, 0.2, 0.08), (0.05, 0.68, -0.15), OCHRE, 5, (-18, 0, 25))
    for side in (-1, 1):
        lump.blob((0.13, 0.24, 0.44), (side * 0.42, 0.47, 0), WINE, 6)
        for z in (-0.3, 0.3):
            lump.turn(((0.03, 0), (0.05, 0.12)), (side * 0.32, 0, z), UMBER, 7)


def dresser(stage: Stage) -> None:
    clay = stage.clay
    clay.box((2.6, 0.9, 0.5), (0, 0.45, 0.25), dim(TEAL, 0.7))
    clay.box((2.75, 0.07, 0.6), (0, 0.93, 0.28), WOOD)
    clay.box((2.6, 1.8, 0.06), (0, 1.85, 0.05), dim(TEAL, 0.5))
    for x in spread(-0.85, 0.85, 3):
        clay.pad((0.72, 0.66, 0.03), (x, 0.47, 0.535), TEAL)
        clay.blob((0.035,) * 3, (x + 0.22, 0.55, 0.55), BRASS, 3)
    for y in (1.5, 2.1, 2.75):
        clay.box((2.7, 0.06, 0.24), (0, y, 0.16), WOOD)
    for y in (1.74, 2.34):
        for x in spread(-1, 1, 5):
            plate(stage.glaze, (x, y, 0.12), 0.21, CHALK, DICE.choice((COBALT, COBALT, RUST)))
    for x, shape in ((-0.9, "bowl"), (0.8, "jug")):
        ware(stage.glaze, shape, (x, 0.96, 0.33), 0.36, OCHRE, RUST)
    candle(stage, (0, 0.96, 0.45), 2.2e4)


def desk(stage: Stage) -> None:
    clay = stage.clay
    table(clay, (1.8, 0.85, 0.9), ORIGIN)
    for x in (-0.55, 0, 0.55):
        clay.box((0.52, 0.16, 0.74), (x, 0.69, 0), OAK)
        clay.blob((0.025,) * 3, (x, 0.69, 0.385), BRASS, 3)
    clay.pad((0.95, 0.62, 0.004), (0, 0.856, 0.05), PAPER, (-90, 0, 0))
    for i in range(3):
        clay.box((0.3, 0.055, 0.22), (-0.66, 0.88 + 0.055 * i, -0.2), SPINES[i], (0, about(25), 0))
    for x, yaw in ((0.58, -14), (-0.6, 20)):
        with clay.at((x, 0.862, 0.22), (-90, yaw, 0)):
            clay.pad((0.21, 0.28, 0.003), ORIGIN, CHALK)
            for y in spread(-0.08, 0.09, 6):
                clay.panel((-0.075, 0.05 + about(0.025)), (y, y + 0.006), 0.002, SLATE)
    ware(stage.glaze, "jar", (0.65, 0.85, -0.18), 0.22, COBALT, CHALK)
    for cos, sin in circle(4):
        stage.fine.roll(
            [(0.65, 0.95, -0.18), (0.65 + 0.07 * cos, 1.25, -0.18 + 0.07 * sin)],
            (0.006, 0.006, 0.006, 0.016, 0.002),
            OCHRE,
            4,
            5,
        )
    clay.cord([(0, 2.75, 0.2), (0, CEILING, 0.2)], 0.012, IRON)
    stage.glaze.turn(
        ((0, 2.66), (0.36, 2.48), (0.38, 2.5), (0.25, 2.67), (0.05, 2.78), (0, 2.78)), (0, 0, 0.2), TEAL, 14
    )
    stage.glow.blob((0.1, 0.09, 0.1), (0, 2.52, 0.2), (1, 0.72, 0.35))
    stage.lamps.append(Lamp((0, 2.42, 0.2), 1.5e5, "#ffd9a0", target=(0, 0, 0.1), cone=105))


def entrance(stage: Stage) -> None:
    for left, right in ((-SPAN, -0.8), (0.8, SPAN)):
        papered(stage.clay, left, right)
    stage.clay.panel((-0.8, 0.8), (0, CEILING), -0.03, PAPER)
    door(stage, RUST, [WOOD, OAK])
    for x, y, size, shape in ((-2, 2.2, 0.75, "bottle"), (-2.85, 1.9, 0.55, "jug"), (2.9, 2.3, 0.6, "jar")):
        picture(stage.clay, (x, y, 0.01), size, shape)
    stage.clay.box((1, 0.1, 0.1), (1.75, 2.1, 0.02), WOOD)
    apron = ((1, 0.3), (1.55, 0.25), (1.65, 0.14), (1.92, 0.12), (2.1, 0.01))
    stage.clay.grid(
        [[(1.85 + half * i / 2, y, 0.1 + 0.03 * (i % 2)) for i in range(-2, 3)] for y, half in apron], (0.6, 0.52, 0.4)
    )
    stage.clay.box((0.2, 0.04, 0.26), (-1.25, 1.7, 0.12), BRASS)
    candle(stage, (-1.25, 1.72, 0.17), 3e4)
    for x, high, colour in ((2.95, 1.1, RUST), (-2.9, 0.85, COBALT)):
        ware(stage.glaze, "jar", (x, 0, 0.5), high, colour, CHALK, 12)


def rest(stage: Stage) -> None:
    stage.clay.grid([[(x, CEILING, z) for x in (-SPAN, SPAN)] for z in (-4.6, 4.2)], (0.55, 0.47, 0.35))
    for z in spread(-3.9, 3.6, 7):
        stage.clay.box((7.4, 0.24, 0.2), (0, CEILING - 0.1, z), OAK, (0, about(1), 0))
    with far_end(stage):
        window(stage)
        for side in (-1, 1):
            with stage.at((side * 2.58, 0, 0)):
                bookcase(stage.clay)
            stage.lamps.append(Lamp((side * 2.3, 2.6, 1.5), 4.5e4, CANDLE, 0.3))
            barrier(f"bookcase {side}", (1.9, 3.3, 0.42), (side * 2.58, 1.65, -4.29))
    with near_end(stage):
        entrance(stage)
    with stage.at((-3.5, 0, -1.2), (0, 90, 0)):
        hearth(stage)
        picture(stage.clay, (-3.3, 2.2, 0), 0.9, "jug")
    with stage.at((3.5, 0, -1.2), (0, -90, 0)):
        dresser(stage)
        picture(stage.clay, (3, 2.2, 0), 0.9, "bottle")
    with stage.at((-2.75, 0, 1.1), (0, 125, 0)):
        armchair(stage.clay)
    with stage.at((0, 0, -0.6)):
        desk(stage)
    solids = {
        "desk": ((1.8, 0.85, 0.9), (0, 0.425, -0.6)),
        "hearth": ((0.6, CEILING, 2.4), (-3.2, CEILING / 2, -1.2)),
        "dresser": ((0.55, 2.8, 2.7), (3.22, 1.4, -1.2)),
        "armchair": ((0.9, 0.9, 0.9), (-2.8, 0.45, 1.1)),
        "urn 0": ((0.9, 1.1, 0.9), (-2.95, 0.55, 3.6)),
        "urn 1": ((0.7, 0.85, 0.7), (2.9, 0.425, 3.6)),
        "beams": ((7.4, 0.3, 8.6), (0, CEILING, -0.2)),
    }
    for name, (size, at) in solids.items():
        barrier(name, size, at)


def life(_: float) -> None:
    for i, (z, high) in enumerate(((-0.2, 0.42), (0, 0.62), (0.2, 0.36))):
        flame = Work("glow", True)
        profile = ((0, 0), (0.11, high * 0.2), (0.07, high * 0.55), (0, high))
        flame.turn(profile, ORIGIN, lambda at: mix((1, 0.62, 0.15), (0.9, 0.15, 0.02), at.y * 2.2), 7)
        mark(flame.finish(f"hearth flame {i}", (-3.17, 0.15, z - 1.2)), Flickering="", Opacity="Air")
    spot("study dust", (-0.5, 1.4, -3), Dust="half_size: (0.8, 0.8, 1), count: 24")


STUDY = Design(floor, wall, rest, OAK, "#ffd9a0", (0, 2.3, 0.3), 3.5e4, life)

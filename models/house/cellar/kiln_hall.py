"""The hall round the kiln. Its first row of cells is low, since the upper stairwell lies over that."""

import math

from mathutils import Vector

from clay import BONE, OCHRE, WOOD
from house import lightmaps
from house.cellar import kiln, store
from house.cellar.pieces import Piece, dim, ring
from house.cellar.plan import SIDE, STOREY, WHIM, corner, edge, ends, middle, neighbours
from house.cellar.props import EARTHS, FIRELIGHT, IRON, attempt, boards, candle, crock, hang_lantern, tie_beam
from house.cellar.zone import FINE, MOONLIGHT, Facing, Mesh, Zone, barrier
from house.fittings import spot

PORCH = [(i, -1) for i in (1, 2, 3)]
NAVE = [(i, j) for i in (1, 2, 3) for j in (-2, -3, -4)]
KILN = Vector((8, -2 * STOREY, -9))
DENSITY = 6


def enclose(zone: Zone) -> None:
    """Builds the floor, the walls and the roof."""
    bare, window, floor = Facing(store.high_brickwork().mesh("high bricks")), store.window(), store.flagstones()
    racks, niche, pier = (
        [store.rack(store.SOOTY_BRICKS) for _ in range(2)],
        store.urn_niche(store.SOOTY_BRICKS),
        store.pier(),
    )
    barrier("hearth", (SIDE * 3, 0.3, SIDE * 4), middle((2, -2.5), 2, -0.15))
    barrier("hearth vault", (SIDE * 3, 0.28, SIDE), middle((2, -1), 2, 3.3))
    barrier("kiln roof", (SIDE * 3, 0.4, SIDE * 3), middle((2, -3), -1))
    for cell in PORCH + NAVE:
        zone.put(floor, middle(cell, 2), (0, WHIM.choice((0, 180)), 0), DENSITY)
        zone.cover(boards(), middle(cell, -1) if cell in NAVE else middle(cell, 2, 3.28))
    for level, cells in ((2, PORCH + NAVE), (1, NAVE), (0, NAVE)):
        piers = set()
        for cell in cells:
            for other in neighbours(cell):
                if other in cells or other == (2, 0):
                    continue
                if level == 2:
                    facing = niche if other[1] in (0, -3) else WHIM.choice(racks)
                else:
                    facing = window if other[1] != -1 and (sum(cell) + level) % 2 else bare
                zone.line(facing, cell, other, level, DENSITY)
                at, degrees = edge(cell, other, level)
                zone.solid((SIDE, STOREY - 0.04, 0.36), (at[0], at[1] + STOREY / 2 - 0.02, at[2]), degrees)
                piers |= set(ends(cell, other))
        for name in sorted(piers):
            if name[1] < 0:
                zone.pier(pier, corner(name, level), -(name[1] == -1 and level < 2))
    tie_beam(zone, corner((1, -1), 2, 3.36), corner((4, -1), 2, 3.36))
    for row in (-2, -4):
        tie_beam(zone, middle((0.5, row + 0.2 * (row == -4)), 2, 7), middle((3.5, row + 0.2 * (row == -4)), 2, 7))


def woodpile() -> Mesh:
    piece = Piece()
    for row in range(5):
        for i in range(5 - row):
            x, y = 0.24 * (i + row / 2) - 0.48, 0.12 + 0.2 * row
            half = WHIM.uniform(0.3, 0.38)
            log = [(0, -half), (0.12, -half), (0.12, half), (0.1, half + 0.01), (0, half + 0.01)]
            piece.lathe(
                log,
                (x, y, 0),
                lambda at: (0.7, 0.48, 0.22) if math.hypot(at[0], at[2]) < 0.11 else dim(WOOD, 0.5),
                7,
                (90, 0, 0),
            )
    return piece.mesh("woodpile")


def saggars() -> Mesh:
    """Makes leaning stacks of the boxes that pots are fired in."""
    piece = Piece()
    for x, z, count in ((-0.25, -0.15, 7), (0.27, -0.1, 5), (0, 0.33, 3)):
        for i in range(count):
            at = (x + WHIM.uniform(-0.025, 0.025), 0.21 * i, z + WHIM.uniform(-0.025, 0.025))
            piece.lathe(
                [(0.21, 0), (0.25, 0.04), (0.25, 0.18), (0.21, 0.21), (0, 0.21)],
                at,
                dim(WHIM.choice((BONE, OCHRE, BONE)), 0.7),
                10,
            )
        with piece.glazed():
            crock(piece, (x, 0.21 * count, z), 0.36, WHIM.choice(EARTHS), WHIM.choice(("vase", "jar")), 10)
    return piece.mesh("saggars")


def furnish(zone: Zone) -> None:
    """Sets out fuel and wares, and the horses that went wrong, which have come to watch."""
    zone.put(woodpile(), KILN + Vector((-2.55, 0, 1.75)), (0, 18, 0), FINE)
    zone.solid((1.1, 0.8, 0.7), KILN + Vector((-2.55, 0.4, 1.75)), (0, 18, 0))
    stacks = saggars()
    for x, z, yaw in ((2.5, 1.6, -15), (-3.7, -2.8, 40), (3.7, -2.8, -50)):
        zone.put(stacks, KILN + Vector((x, 0, z)), (0, yaw, 0), FINE)
        zone.solid((0.9, 1.4, 0.8), KILN + Vector((x, 0.7, z)), (0, yaw, 0))
    for x, z, legs in ((-3.9, 2.9, 6), (-3.95, 0.6, 10), (3.95, 0.5, 8), (-3.95, 5.3, 4)):
        zone.put(attempt(legs), KILN + Vector((x, 0, z)), (0, math.degrees(math.atan2(z - 2.4, -x)), 0), FINE)
        zone.solid((0.55, 1.3, 0.55), KILN + Vector((x, 0.65, z)))
    small = Piece()
    for side in (-1, 1):
        for x, z, height in ((1.72, 2.5, 0.34), (1.86, 2.38, 0.2), (1.6, 2.66, 0.14), (1.95, 2.62, 0.25)):
            candle(small, zone.glow, KILN + Vector((side * x, 0.01, z)), height * WHIM.uniform(0.8, 1.2))
        zone.light(KILN + Vector((side * 1.8, 0.55, 2.85)), 6e3, "#ff9c48")
        bracket = [KILN + Vector((side * x, y, z)) for x, y, z in ((1.6, 2.3, 1.5), (1.8, 2.7, 2.1), (2, 2.62, 2.6))]
        small.roll(bracket, (0.04, 0.025), IRON, 6, 5)
        hang_lantern(zone, KILN + Vector((side * 2, 2.05, 2.6)), 0.56, 7e4)
    zone.put(small.mesh("candles"), (0, 0, 0), density=FINE)


def festoon(zone: Zone, turn: float) -> None:
    """Strings little lamps from the kiln's neck to a wall."""
    start = KILN + Vector(ring(0.85, turn, 6.4))
    way = Vector(ring(1, turn, 0))
    end = KILN + way * min(4.6 / abs(way.x), (5.6 if way.z > 0 else 3.6) / abs(way.z)) + Vector((0, 4.4, 0))
    points = [start.lerp(end, i / 10) - Vector((0, math.sin(i * math.pi / 10) * 0.9, 0)) for i in range(11)]
    zone.glow.roll(points, (0.012, 0.012), (0.01, 0.007, 0.005), 10, 3)
    for point in points[1:-1]:
        colour = WHIM.choice((FIRELIGHT, (1, 0.62, 0.22), (1, 0.3, 0.08)))
        zone.glow.ball((0.055, 0.075, 0.055), point - Vector((0, 0.08, 0)), colour, detail=4)
    zone.light(points[5] - Vector((0, 0.2, 0)), 2.2e4, radius=0.5)


def build() -> Zone:
    zone = Zone("kiln", (0.16, 0.24, 0.55))
    enclose(zone)
    kiln.build(zone, KILN)
    furnish(zone)
    for turn in (-1.25, -0.55, 0.55, 1.25):
        festoon(zone, turn)
    window = KILN + Vector((-4.45, 9.1, 1))
    zone.lights.append(lightmaps.spot(window, KILN + Vector((0, 4.2, 0.3)), 2.6e6, MOONLIGHT, 62, 0.6))
    zone.ray(window, KILN + Vector((-0.6, 3.2, 1.4)), (0.7, 1.5), (0.025, 0.04, 0.09))
    for side in (-1, 1):
        zone.light(KILN + Vector((side * 3.2, 3, -2)), 2.6e5, "#5f8cff", 0.5)
    zone.light(KILN + Vector((0, 1.8, 0.3)), 4e4, "#7f9fff", 0.3)
    zone.lights.append(lightmaps.spot(KILN + Vector((0.8, 5, 5.2)), KILN + Vector((0, 2.3, 2)), 5e5, degrees=75))
    hang_lantern(zone, middle((1, -1), 2, 2.4), 0.9, 4.5e4)
    hang_lantern(zone, middle((3, -1), 2, 2.4), 0.9, 4.5e4)
    spot("way out", (KILN.x, KILN.y + 1, -1.5), setpiece="exit")
    return zone

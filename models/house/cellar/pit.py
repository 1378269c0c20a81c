"""The bottom storey: a pit dug in pale clay, held up by props, into which a great root has grown."""

import math

from mathutils import Vector

from clay import BONE, TERRACOTTA, UMBER, WOOD, Lump
from house.cellar.pieces import BACK, DOWN, FRONT, SIDES, UP, Piece, dim, mix, ring, wobble
from house.cellar.plan import STOREY, WHIM
from house.cellar.props import ROPE, candle, crock, mask
from house.cellar.zone import FINE, Facing, Kit, Mesh, Zone
from house.fittings import spot
from studio import Point

KAOLIN, BARK, TIMBER = (0.66, 0.6, 0.52), (0.15, 0.085, 0.055), (0.3, 0.18, 0.1)
# The beds of clay, from the floor up.
STRATA: list[Point] = [
    (0.3, 0.27, 0.27),
    (0.42, 0.39, 0.38),
    KAOLIN,
    (0.62, 0.4, 0.17),
    KAOLIN,
    (0.72, 0.67, 0.6),
    KAOLIN,
]
STRATA += [(0.55, 0.3, 0.23), (0.62, 0.52, 0.44), KAOLIN, (0.42, 0.38, 0.36), (0.5, 0.42, 0.33), (0.3, 0.22, 0.16)]
# What the toadstools glow with, and the light that they give.
SPORE, SPORE_LIGHT = (0.5, 0.14, 0.9), "#b070ff"


def cutting(seed: int, cuts: int = 0) -> Piece:
    """Makes a face of banded clay, with the marks of the spade in it."""
    piece = Piece(FRONT)

    def surface(x: float, bed: float) -> Point:
        free = min(1.35 - abs(x), 0.4) / 0.4
        y = bed * (STOREY + 0.05) / 12 - 0.05 + 0.35 * wobble(x * 0.8, bed * 0.2, seed) * (0 < bed < 12)
        bulge = 0.07 + 0.14 * wobble(x * 1.8, bed * 0.7, seed) + 0.04 * (-1) ** round(bed)
        return (x, y, 0.16 + free * max(bulge, 0) + 0.14 * (bed < 0.5))

    def colour(x: float, bed: float) -> Point:
        return dim(STRATA[round(bed)], 0.92 + 0.13 * (-1) ** round(bed) + 0.55 * wobble(x * 3, bed, seed))

    piece.sheet(surface, (-1.35, 0, 1.35, 12), (8, 12), colour)
    for _ in range(cuts):
        x, bed = WHIM.uniform(-1.2, 0.7), WHIM.randrange(1, 9)
        corners = [surface(x + u, bed + v) for u, v in ((0.06, 0), (0.42, 0), (0.5, 2), (0, 2))]
        piece.pillow(corners, dim(STRATA[bed + 1], 1.1), rise=0.065)
    for _ in range(3):
        size = WHIM.uniform(0.06, 0.13)
        at = surface(WHIM.uniform(-1.1, 1.1), WHIM.randrange(1, 10))
        piece.ball((size * 1.4, size, size * 0.7), at, WHIM.choice(STRATA[:4]), (0, 0, WHIM.uniform(-30, 30)), 3)
    return piece


def root(lump: Lump, top: Point, length: float, radius: float, sway: Point) -> None:
    """Hangs a root, which wanders by so much along X and Z."""
    points = [top]
    for i in range(1, 5):
        x, z = (WHIM.uniform(-reach, reach) for reach in sway)
        points.append((top[0] + x, top[1] - length * i / 4, top[2] + z))
    lump.roll(
        points,
        (radius, radius * 0.6, 0.006),
        dim(BARK, WHIM.uniform(1, 2)),
        8 if length > 1 else 4,
        4 if length > 1 else 3,
    )


def toadstool(glow: Lump, at: Point, size: float) -> None:
    cap = [(size * 0.14, -size), (size * 0.12, 0), (size, -size * 0.1), (size * 0.75, size * 0.35), (0, size * 0.55)]
    tilt = (WHIM.uniform(-20, 20), 0, WHIM.uniform(-20, 20))
    glow.lathe(cap, at, lambda point: dim(SPORE, 0.45) if point[1] > 0 else mix(SPORE, (1, 0.7, 1), 0.25), 7, tilt)


def rooted() -> Facing:
    piece, glow = cutting(1), Lump("glow")
    for x in (-0.8, -0.4, 0.2, 0.85):
        root(piece, (x, 3.4, 0.3), WHIM.uniform(1.4, 3), WHIM.uniform(0.05, 0.1), (0.2, 0.02))
    for x, size in ((-0.62, 0.1), (-0.46, 0.06)):
        toadstool(glow, (x, size, 0.38), size)
    return Facing(piece.mesh("roots"), glow=glow.mesh("toadstools"))


def shored() -> Facing:
    piece = cutting(2)
    for y in (0.3, 0.62, 0.98, 1.5, 2.3):
        ends = [(x, y + WHIM.uniform(-0.07, 0.07), 0.3) for x in (-1.35, 1.35)]
        piece.beam(ends[0], ends[1], (0.05, 0.26), dim(TIMBER, WHIM.uniform(0.7, 1.5)), False)
    piece.beam((-0.7, 0, 0.35), (0.5, 2.7, 0.34), (0.07, 0.16), TIMBER)
    return Facing(piece.mesh("shoring"))


def haunted() -> Facing:
    piece = cutting(3)
    for x, y, size in ((-0.65, 1.75, 0.3), (0.1, 2.15, 0.22), (0.6, 1.4, 0.34)):
        mask(piece, (x, y, 0.25), size, KAOLIN)
    return Facing(piece.mesh("faces"))


def worked() -> Facing:
    """Makes a face with a ladder and a spade left against it."""
    piece = cutting(4)
    for x in (-0.85, -0.4):
        piece.beam((x, 0, 0.42), (x + 0.08, 2.5, 0.29), (0.06, 0.06), WOOD)
    for i in range(6):
        y, z = 0.35 + 0.37 * i, 0.42 - 0.02 * i
        piece.roll([(-0.88, y, z), (-0.3, y + WHIM.uniform(-0.04, 0.04), z)], (0.025, 0.025), dim(WOOD, 1.4), 1, 5)
    piece.beam((0.6, 0, 0.42), (0.62, 0.38, 0.39), (0.25, 0.03), (0.2, 0.22, 0.26))
    piece.roll([(0.62, 0.35, 0.39), (0.68, 1.3, 0.32)], (0.025, 0.025), WOOD, 1, 5)
    piece.roll([(0.58, 1.3, 0.32), (0.78, 1.3, 0.32)], (0.025, 0.025), WOOD, 1, 5)
    return Facing(piece.mesh("tools"))


def shrine() -> Facing:
    piece, glow = cutting(5), Lump("glow")
    piece.ball((0.6, 0.12, 0.26), (0, 1.15, 0.22), KAOLIN, detail=6)
    mask(piece, (0, 1.95, 0.24), 0.36, KAOLIN)
    for x, height in ((-0.42, 0.2), (-0.28, 0.3), (0, 0.12), (0.25, 0.24), (0.4, 0.15)):
        candle(piece, glow, (x, 1.22, 0.35), height)
    return Facing(piece.mesh("shrine"), glow=glow.mesh("candles"), light=(0, 1.55, 0.75))


def mud(seed: int, has_planks: bool) -> Mesh:
    piece = Piece(UP)

    def roughness(x: float, y: float) -> float:
        return wobble(x * 1.6, y * 1.6, seed) * (max(abs(x), abs(y)) < 1.55)

    box = (-1.6, -1.6, 1.6, 1.6)
    piece.sheet(
        lambda x, y: (x, 0.05 * roughness(x, y) - 0.025, -y),
        box,
        (6, 6),
        lambda x, y: dim((0.36, 0.32, 0.28), 1 + 0.9 * roughness(x, y)),
    )
    for i in range(3 * has_planks):
        x = 0.33 * i - 0.33
        ends = [(x + WHIM.uniform(-0.04, 0.04), -0.005, z * WHIM.uniform(1.1, 1.45)) for z in (-1, 1)]
        piece.beam(ends[0], ends[1], (0.27, 0.05), dim(TIMBER, WHIM.uniform(0.9, 1.4)))
    for _ in range(3):
        at, size = ring(WHIM.uniform(0.8, 1.3), WHIM.uniform(0, math.tau), -0.03), WHIM.uniform(0.05, 0.12)
        piece.lathe([(size, 0), (size * 0.7, size * 0.6), (0, size * 0.75)], at, WHIM.choice(STRATA), 5)
    return piece.mesh("mud")


def roof(seed: int) -> Mesh:
    piece = Piece(DOWN)

    def surface(x: float, z: float) -> Point:
        sag = (0.1 + 0.25 * wobble(x * 1.4, z * 1.4, seed)) * (max(abs(x), abs(z)) < 1.55)
        return (x, 3.3 - sag, z)

    piece.sheet(
        surface, (-1.6, -1.6, 1.6, 1.6), (4, 4), lambda x, z: dim((0.45, 0.38, 0.31), 1 + wobble(x, z, seed) / 2)
    )
    for _ in range(3):
        at = ring(WHIM.uniform(0.6, 1.2), WHIM.uniform(0, math.tau), 3.32)
        root(piece, at, WHIM.uniform(0.5, 0.98), 0.04, (0.09, 0.09))
    return piece.mesh("roof")


def props() -> Mesh:
    """Makes four logs that are lashed together as a pier."""
    piece = Piece(*SIDES)
    piece.beam((0, -0.05, 0), (0, STOREY, 0), (0.36, 0.36), dim(BARK, 0.6), False)
    for i, j in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        log = [(i * 0.165 + WHIM.uniform(-0.015, 0.015), y, j * 0.165) for y in (-0.05, STOREY)]
        piece.roll(log, (0.15, 0.125), dim(TIMBER, WHIM.uniform(0.55, 1.2)), 1, 6)
    piece.lathe([(0.33, 2.15), (0.38, 2.22), (0.33, 2.29)], (0, 0, 0), ROPE, 8)
    return piece.mesh("props")


def lintel() -> Mesh:
    piece = Piece(FRONT, BACK, DOWN)
    piece.roll([(-1.5, 3.1, 0), (0, 3.06, 0.02), (1.5, 3.12, 0)], (0.19, 0.17, 0.19), TIMBER, 2, 7)
    for side in (-1, 1):
        piece.beam((side * 1.4, 2.25, 0), (side * 0.7, 3, 0), (0.18, 0.16), dim(TIMBER, 1.3), False)
    return piece.mesh("lintel")


def clutter() -> list[Mesh]:
    blocks, pail, sack = Piece(), Piece(), Piece()
    for x, y, turn in ((-0.14, 0.11, 5), (0.14, 0.11, -8), (0, 0.33, 80)):
        blocks.slab((0.26, 0.22, 0.42), (x, y, 0), WHIM.choice((KAOLIN, TERRACOTTA)), (0, turn, 0), 1)
    crock(pail, (0, 0, 0), 0.42, (0.2, 0.23, 0.27), "planter", 9)
    pail.ball((0.17, 0.13, 0.17), (0, 0.41, 0), KAOLIN, detail=5)
    sack.lathe([(0.22, 0), (0.28, 0.14), (0.23, 0.42), (0.06, 0.56), (0.13, 0.68), (0, 0.64)], (0, 0, 0), ROPE, 9)
    sack.lathe([(0.07, 0.53), (0.09, 0.56), (0.07, 0.59)], (0, 0, 0), UMBER, 7)
    return [piece.mesh("spoil") for piece in (blocks, pail, sack)]


def kit() -> Kit:
    facings = [Facing(cutting(seed, 7).mesh("clay")) for seed in (6, 7, 8)] + [rooted(), shored(), haunted(), worked()]
    floors, roofs = [mud(1, False), mud(2, True), mud(3, False)], [roof(1), roof(2)]
    return Kit(facings, shrine(), floors, roofs, props(), lintel(), (2.3, 2.92), clutter(), [KAOLIN, *STRATA[:5]])


def great_root(zone: Zone, at: Point) -> None:
    """Winds the storey's landmark round a pier: a root that spreads over the roof, thick with glowing toadstools."""
    piece, origin = Piece(*SIDES, UP, DOWN), Vector(at)
    for i in range(7):
        turn = i * math.tau / 7
        course = ((1.5, -0.12), (0.8, 0), (0.42, 0.5), (0.34, 1.3), (0.36, 2.1), (0.7, 2.75), (1.6, 2.98), (2.9, 3.22))
        strand = [ring(radius, turn + 0.3 * step, y) for step, (radius, y) in enumerate(course)]
        piece.roll(strand, (0.06, 0.17, 0.2, 0.19, 0.17, 0.05), mix(BARK, BONE, 0.2 + 0.25 * (i % 3)), 20, 7)
        for step in (5, 6, 7):
            length = WHIM.uniform(0.45, 0.8)
            x, y, z = strand[step]
            piece.roll([(x, y, z), (x, y - length, z)], (0.02, 0.006), BARK, 1, 4)
            zone.glow.ball(
                (0.05, 0.075, 0.05), origin + Vector((x, y - length, z)), mix(SPORE, (1, 1, 1), 0.15), detail=4
            )
    for i in range(30):
        toadstool(zone.glow, origin + Vector(ring(0.6, i * 2.4, 0.35 + i * 0.07)), WHIM.uniform(0.08, 0.2))
    for i in range(14):
        size = WHIM.uniform(0.06, 0.15)
        toadstool(zone.glow, origin + Vector(ring(WHIM.uniform(0.85, 1.4), i * 2.4, size)), size)
    zone.put(piece.mesh("great root"), at, density=FINE)
    zone.solid((0.8, 3.3, 0.8), origin + Vector((0, 1.65, 0)))
    spot("spores", origin + Vector((0, 1.6, 0)), Dust="half_size: (1.5, 1.2, 1.5), count: 30")
    for i in range(3):
        zone.light(origin + Vector(ring(1.35, i * math.tau / 3 - math.pi / 2, 1.4)), 6e4, SPORE_LIGHT, 0.3)

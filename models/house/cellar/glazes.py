"""The middle storey: a wet glaze cellar of blue tiles, pipes and vats, where a great teapot pours for ever."""

import math

from clay import BONE, OCHRE, SOOT, WOOD, Lump
from house.cellar.pieces import DOWN, FRONT, SIDES, UP, Piece, dim, flat_floor, flat_wall, mix, ring, wobble
from house.cellar.plan import STOREY, WHIM
from house.cellar.props import IRON, candle, crock, mask, masonry_arch, plate, row_of_pots, shelf
from house.cellar.zone import FINE, Facing, Kit, Mesh, Zone
from house.fittings import spot
from studio import Point

COBALT, CHINA, COPPER = (0.035, 0.1, 0.42), (0.52, 0.62, 0.66), (0.5, 0.2, 0.08)
TILES: list[Point] = [(0.06, 0.25, 0.45), (0.07, 0.32, 0.46), (0.05, 0.19, 0.42), (0.12, 0.38, 0.48)]
GLAZES = ((0.7, 0.1, 0.06), (0.8, 0.55, 0.06), (0.1, 0.5, 0.3), COBALT, CHINA, (0.4, 0.12, 0.45))
WHITEWASH, MOULD = (0.24, 0.36, 0.45), (0.035, 0.095, 0.09)
# What the liquid glaze glows with, and the light that it gives.
LIQUID, LIQUID_LIGHT = (0.04, 0.62, 0.5), "#46ffd8"
HEADROOM = (2.35, 2.92)


def tiling(seed: int) -> Piece:
    """Makes a wall that is tiled to the shoulder, and damp above that, with a pipe along it."""
    piece = Piece(FRONT)

    def grime(x: float, y: float) -> Point:
        return mix(WHIM.choice(TILES), MOULD, 0.75 - y * 0.7 + wobble(x * 2, y, seed))

    with piece.glazed():
        piece.courses(flat_wall, (-1.35, -0.03, 1.35, 1.5), (6, 3), grime, 0)
        piece.courses(
            flat_wall, (-1.35, 1.5, 1.35, 1.74), (9, 1), lambda x, y: (CHINA, COBALT)[round(x / 0.3) % 2], 0, 0
        )
        piece.roll([(-1.35, 2.72, 0.25), (1.35, 2.72, 0.25)], (0.06, 0.06), COPPER, 1, 6)

    def damp(x: float, y: float) -> Point:
        return mix(WHITEWASH, MOULD, (y - 2) * 0.5 + 1.6 * wobble(x * 3, y * 0.5, seed))

    piece.sheet(flat_wall, (-1.35, 1.74, 1.35, STOREY), (9, 3), damp)
    x = 0.3 * seed - 0.8
    piece.roll([(x - 0.04, 2.72, 0.25), (x + 0.04, 2.72, 0.25)], (0.085, 0.085), IRON, 1, 6)
    return piece


def dribbled() -> Facing:
    """Makes a wall down which glaze has run from the pipe."""
    piece = tiling(1)
    with piece.glazed():
        for shift in (-0.2, -0.08, 0, 0.09, 0.22):
            run = [(shift * 0.6 - 0.5, 2.7, 0.16), (shift - 0.5, WHIM.uniform(0.7, 2.2), 0.175)]
            piece.roll(run, (0.05, 0.025, 0.02, 0.02, 0.04, 0.01), GLAZES[0], 5, 4)
    return Facing(piece.mesh("dribbles"))


def plumbed() -> Facing:
    piece = tiling(2)
    with piece.glazed():
        pipe = [(0.4, 2.72, 0.25), (0.4, 2.2, 0.26), (0.35, 1.3, 0.26), (-0.3, 1, 0.26), (-0.45, 0, 0.26)]
        piece.roll(pipe, (0.065, 0.065), COPPER, 10, 6)
        wheel = [(0.15, 0), (0.2, 0), (0.2, 0.04), (0.15, 0.04), (0.15, 0)]
        piece.lathe(wheel, (0.39, 1.85, 0.35), GLAZES[0], 10, (90, 0, 0))
    for x, y in ((0.17, 0), (0, 0.17)):
        piece.beam((0.39 - x, 1.85 - y, 0.36), (0.39 + x, 1.85 + y, 0.36), (0.035, 0.035), GLAZES[0])
    plate(piece, (-0.45, 2.2, 0.16), 0.2, CHINA, OCHRE)
    piece.beam((-0.45, 2.2, 0.19), (-0.37, 2.3, 0.19), (0.02, 0.02), SOOT)
    return Facing(piece.mesh("pipes"))


def samples() -> Facing:
    """Makes a wall with a board of test tiles."""
    piece = tiling(3)
    piece.beam((-0.85, 1.98, 0.19), (0.85, 1.98, 0.19), (0.06, 1), dim(WOOD, 0.6))
    with piece.glazed():
        for i in range(6):
            for j in range(3):
                x, y = 0.26 * i - 0.75, 1.56 + 0.3 * j
                corners = [(x, y, 0.225), (x + 0.2, y, 0.225), (x + 0.2, y + 0.24, 0.225), (x, y + 0.24, 0.225)]
                piece.patch(corners, mix(GLAZES[i], CHINA, j * 0.25))
    return Facing(piece.mesh("samples"))


def jars() -> Facing:
    piece = tiling(4)
    for y in (1.25, 1.9):
        shelf(piece, (-1.1, 1.1), y)
        with piece.glazed():
            row_of_pots(piece, (-1.05, 1.1), y, 0.32, 0.45, GLAZES)
    return Facing(piece.mesh("jars"), (2.2, 1.9, 0.26))


def spout() -> Facing:
    """Makes a wall with a face that spits glaze into a basin."""
    piece, glow = tiling(5), Lump("glow")
    with piece.glazed():
        mask(piece, (0, 1.95, 0.17), 0.36, CHINA)
        piece.lathe([(0.1, 0), (0.09, 0.5), (0.29, 0.72), (0.31, 0.9), (0.25, 0.9), (0.2, 0.8)], (0, 0, 0.2), CHINA, 10)
    glow.roll([(0, 1.77, 0.29), (0, 1.62, 0.36), (0, 0.85, 0.37)], (0.03, 0.018, 0.014), LIQUID, 5, 5)
    glow.lathe([(0.25, 0.86), (0, 0.86)], (0, 0, 0.2), LIQUID, 10)
    return Facing(piece.mesh("spout"), glow=glow.mesh("trickle"))


def shrine() -> Facing:
    piece, glow = tiling(6), Lump("glow")
    shelf(piece, (-0.7, 0.7), 1.45)
    with piece.glazed():
        plate(piece, (0, 2.1, 0.16), 0.38, COBALT, CHINA)
    for x, height in ((-0.5, 0.2), (-0.34, 0.32), (0.1, 0.12), (0.42, 0.26), (0.56, 0.15)):
        candle(piece, glow, (x, 1.45, 0.34), height)
    return Facing(piece.mesh("shrine"), glow=glow.mesh("candles"), light=(0, 1.85, 0.7))


def puddle(lump: Lump, at: Point, radius: float, colour: Point) -> None:
    """Adds a blot to a floor, as a few discs that run together."""
    for i, share in enumerate((1, 0.6, 0.45)):
        x, _, z = ring(radius * 0.9 * bool(i), WHIM.uniform(0, math.tau), 0)
        profile = [(radius * share, -0.01), (radius * share - 0.03, 0.008 + 0.003 * i), (0, 0.008 + 0.003 * i)]
        lump.lathe(profile, (at[0] + x, at[1], at[2] + z), colour, 10)


def chequers(spill: Point | None) -> Mesh:
    piece, colours = Piece(UP), ((0.04, 0.08, 0.15), (0.18, 0.27, 0.31))
    with piece.glazed():
        side = 3.2 / 4
        piece.courses(
            flat_floor, (-1.6, -1.6, 1.6, 1.6), (4, 4), lambda x, y: colours[int(x // side + y // side) % 2], 0
        )
        if spill:
            puddle(piece, (0.6, 0, 0.5), 0.42, spill)
    return piece.mesh("chequers")


def jack_arches() -> Mesh:
    piece = Piece(DOWN)

    def surface(x: float, z: float) -> Point:
        return (x, 3.14 + 0.17 * abs(math.sin(x * math.pi / 1.6)), z)

    piece.sheet(
        surface, (-1.6, -1.6, 1.6, 1.6), (8, 3), lambda x, z: mix(WHITEWASH, MOULD, 0.2 + 1.5 * wobble(x, z, 2))
    )
    piece.beam((0, 3.12, -1.6), (0, 3.12, 1.6), (0.18, 0.12), (0.1, 0.13, 0.17), False)
    for x, z in ((0.5, 0.9), (-0.9, -0.4), (-0.75, -0.3)):
        piece.lathe([(0, -WHIM.uniform(0.2, 0.4)), (0.025, -0.1), (0.08, 0.03)], surface(x, z), CHINA, 5)
    return piece.mesh("jack arches")


def pier() -> Mesh:
    piece, y = Piece(*SIDES), -0.03
    courses = (
        (0.4, 0.6, COBALT),
        (1.13, 0.54, TILES[1]),
        (0.24, 0.54, CHINA),
        (0.5, 0.54, TILES[3]),
        (0.15, 0.62, COBALT),
    )
    with piece.glazed():
        for height, side, colour in (*courses, (1.18, 0.54, WHITEWASH)):
            piece.beam((0, y, 0), (0, y + height, 0), (side, side), dim(colour, 0.7), side > 0.58)
            y += height
    return piece.mesh("pier")


def clutter() -> list[Mesh]:
    pieces = [Piece(), Piece(), Piece()]
    for piece, colour in zip(pieces[:2], GLAZES, strict=False):
        piece.lathe([(0.2, 0), (0.27, 0.46), (0.23, 0.46), (0.22, 0.38)], (0, 0, 0), WOOD, 10)
        piece.lathe([(0.255, 0.28), (0.27, 0.34), (0.25, 0.34)], (0, 0, 0), IRON, 10)
        piece.roll([(0, 0.3, 0), (0.16, 0.85, 0.1)], (0.02, 0.02), BONE, 1, 5)
        with piece.glazed():
            piece.lathe([(0.235, 0.4), (0, 0.4)], (0, 0, 0), colour, 10)
            puddle(piece, (0, 0.005, 0), 0.3, colour)
    with pieces[2].glazed():
        crock(pieces[2], (0, 0, 0), 0.75, GLAZES[2], "bottle", 10)
        crock(pieces[2], (0.2, 0, 0.22), 0.32, CHINA, "jar")
    return [piece.mesh("pails") for piece in pieces]


def kit() -> Kit:
    bare = Facing(tiling(0).mesh("tiles"))
    facings = [bare, Facing(tiling(4).mesh("tiles")), bare, dribbled(), plumbed(), samples(), jars(), spout()]
    floors = [chequers(None), chequers(None), chequers((0.03, 0.22, 0.3))]
    arch = masonry_arch(HEADROOM, [COBALT, CHINA], WHITEWASH, 3.35).mesh("arch")
    return Kit(facings, shrine(), floors, [jack_arches()], pier(), arch, HEADROOM, clutter(), TILES, "#ffc080")


def vat(zone: Zone, at: Point) -> None:
    """Stands a solid tub of glowing glaze on the floor."""
    piece = Piece()
    staves = [(0.36, 0), (0.45, 0.4), (0.46, 0.95), (0.4, 0.95), (0.39, 0.8)]
    piece.lathe(staves, (0, 0, 0), lambda point: dim(WOOD, 1 + 0.3 * math.cos(7 * math.atan2(point[0], point[2]))), 14)
    for radius, y in ((0.43, 0.22), (0.475, 0.72)):
        piece.lathe(
            [(radius - 0.03, y), (radius, y), (radius + 0.005, y + 0.07), (radius - 0.03, y + 0.07)],
            (0, 0, 0),
            IRON,
            14,
        )
    piece.beam((0.1, 0.7, 0), (0.26, 1.6, 0.2), (0.07, 0.035), BONE)
    zone.put(piece.mesh("vat"), at, density=FINE)
    zone.solid((0.72, 0.95, 0.72), (at[0], at[1] + 0.475, at[2]))
    zone.glow.lathe(
        [(0.41, 0.87), (0.2, 0.87), (0, 0.87)],
        at,
        lambda point: dim(LIQUID, 1 - math.hypot(point[0], point[2]) * 1.5),
        14,
    )
    for turn in (0.4, 1.9, 3.3, 5):
        run = [ring(radius, turn, y) for radius, y in ((0.4, 0.92), (0.46, 0.95), (0.47, WHIM.uniform(0.4, 0.7)))]
        zone.glow.roll(
            [[a + b for a, b in zip(at, point, strict=True)] for point in run],
            (0.035, 0.02, 0.025),
            dim(LIQUID, 0.5),
            4,
            4,
        )
    zone.light((at[0], at[1] + 1.35, at[2]), 3.5e4, LIQUID_LIGHT, 0.25)


def teapot(zone: Zone, at: Point) -> None:
    """Hangs the storey's landmark over a point on the floor, where it pours into a glowing pool."""
    piece, (x, y, z) = Piece(*SIDES, DOWN), at
    body = [(0, -0.5), (0.42, -0.5), (0.46, -0.43), (0.68, -0.27), (0.72, -0.2), (0.78, 0), (0.74, 0.17), (0.7, 0.24)]
    body += [(0.46, 0.45), (0.4, 0.47), (0.2, 0.58), (0.06, 0.6), (0.11, 0.68), (0, 0.74)]

    def paintwork(point: Point) -> Point:
        is_petal = abs(point[1]) < 0.1 and math.cos(10 * math.atan2(point[0], point[2])) > 0
        return COBALT if is_petal or 0.22 < abs(point[1]) < 0.46 or point[1] > 0.59 else CHINA

    with piece.glazed():
        piece.lathe(body, (0, 0, 0), paintwork, 20)
        piece.roll(
            [(0.6, -0.2, 0), (0.98, -0.1, 0), (1.12, 0.18, 0), (1.4, 0.24, 0)], (0.24, 0.15, 0.11, 0.09), CHINA, 9, 10
        )
        piece.roll([(-0.62, 0.25, 0), (-1.1, 0.3, 0), (-1.15, -0.1, 0), (-0.62, -0.28, 0)], (0.08, 0.07), COBALT, 10, 8)
    for side in (-1, 1):
        piece.roll([(0, 0.1, side * 0.74), (-0.3, 0.9, side * 0.9)], (0.03, 0.03), IRON, 1, 5)
    zone.put(piece.mesh("teapot"), (x - 0.9, y + 2.5, z), (0, 0, -20), FINE)
    zone.solid((1.1, 1.2, 1.1), (x - 0.9, y + 2.7, z))
    fall = [(x + 0.46, y + 2.26, z), (x + 0.64, y + 2.05, z), (x + 0.74, y + 1.2, z), (x + 0.76, y, z)]
    zone.glow.roll(fall, (0.08, 0.06, 0.045, 0.055, 0.04, 0.1), mix(LIQUID, (1, 1, 1), 0.15), 12, 7)
    pool = [(1.15 - 0.115 * i, 0.015) for i in range(10)] + [(0, 0.015)]

    def ripples(point: Point) -> Point:
        out = math.hypot(point[0], point[2])
        return dim(LIQUID, (1 - out * 0.7) * (0.62 + 0.25 * math.cos(out * math.pi / 0.115)))

    zone.glow.lathe(pool, (x + 0.76, y + 0.015, z), ripples, 20)
    kerb = Piece()
    kerb.material = "sky"
    for i in range(16):
        kerb.beam(
            ring(1.2, i * math.tau / 16, 0.02),
            ring(1.2, (i + 1) * math.tau / 16, 0.02),
            (0.2, 0.12),
            ((0.1, 0.36, 0.33), (0.01, 0.07, 0.16))[i % 2],
        )
    zone.show(kerb.mesh("kerb"), (x + 0.76, y, z))
    spot("spray", (x + 0.76, y + 0.6, z), Dust="half_size: (0.5, 0.6, 0.5), count: 20")
    zone.light((x + 0.6, y + 0.9, z), 2.3e5, LIQUID_LIGHT, 0.4)
    for side in (-1, 1):
        zone.light((x - 1.2, y + 1.6, z + side * 1.9), 4e4, "#b8f4ff", 0.3)

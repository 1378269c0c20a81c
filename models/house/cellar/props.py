"""Small things that are found on every storey of the cellars."""

import functools
import math

from clay import BONE, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, WOOD, Lump
from house.cellar.pieces import BACK, DOWN, FRONT, Piece, dim, ring
from house.cellar.plan import WHIM
from house.cellar.zone import AMBER, Mesh, Zone
from house.fittings import POTS, light, spot
from studio import Point

IRON, ROPE, WAX = (0.045, 0.042, 0.05), (0.5, 0.38, 0.2), (0.85, 0.75, 0.52)
EARTHS = (TERRACOTTA, (0.62, 0.27, 0.11), OCHRE, BONE, (0.66, 0.42, 0.28), (0.14, 0.3, 0.32))
FIRELIGHT = (1, 0.5, 0.14)


def crock(lump: Lump, at: Point, height: float, colour: Point, kind: str = "jar", sides: int = 8) -> None:
    """Adds a pot in few triangles, with a band on its shoulder and a dark mouth."""
    outside = POTS[kind]
    profile = [*outside, (outside[-1][0] * 0.72, 1.005), (0, 0.86)]
    if sides < 8:
        del profile[-2]
    band = WHIM.choice((BONE, dim(colour, 0.4), colour))

    def tint(point: Point) -> Point:
        if math.hypot(point[0], point[2]) < 1e-4:
            return SOOT
        share = point[1] / height
        return band if abs(share - outside[-3][1]) < 0.01 else dim(colour, 0.65 + 0.45 * share)

    lump.lathe([(radius * height, y * height) for radius, y in profile], at, tint, sides)


def row_of_pots(lump: Lump, span: Point, y: float, z: float, tallest: float, colours: tuple[Point, ...]) -> None:
    """Stands pots of all kinds along X, between the ends of a span."""
    x = span[0]
    while True:
        kind = WHIM.choice(("jar", "vase", "bottle", "crock", "vase"))
        girth = max(radius for radius, _ in POTS[kind])
        height = min(tallest * WHIM.uniform(0.65, 1), 0.15 / girth)
        if x + 2 * girth * height > span[1]:
            return
        crock(lump, (x + girth * height, y, z), height, WHIM.choice(colours), kind, 6)
        x += 2 * girth * height + WHIM.choice((0.05, 0.12, 0.22, 0.45))


def shelf(piece: Piece, span: Point, y: float, colour: Point = WOOD) -> None:
    """Adds a board on two brackets to a wall."""
    piece.beam((span[0], y - 0.03, 0.3), (span[1], y - 0.03, 0.3), (0.3, 0.06), colour)
    for x in (span[0] + 0.2, span[1] - 0.2):
        piece.beam((x, y - 0.32, 0.16), (x, y - 0.06, 0.38), (0.06, 0.06), dim(colour, 0.5))


def plate(lump: Lump, at: Point, radius: float, colour: Point, rim: Point = BONE) -> None:
    """Hangs a painted plate on a wall."""
    profile = [(1, 0), (1, 0.16), (0.76, 0.14), (0.64, 0.06), (0.3, 0.05), (0, 0.05)]

    def tint(point: Point) -> Point:
        return colour if 0.2 < math.hypot(point[0], point[2]) / radius < 0.7 else rim

    lump.lathe([(r * radius, y * radius) for r, y in profile], at, tint, 10, (90, 0, 0))


def mask(lump: Lump, at: Point, size: float, colour: Point) -> None:
    """Presses a hollow-eyed face out of a wall."""
    x, y, z = at
    lump.ball((size * 0.72, size, size * 0.42), at, colour, detail=5)
    lump.ball((size * 0.12, size * 0.26, size * 0.2), (x, y - size * 0.02, z + size * 0.4), colour, detail=3)
    for side in (-1, 1):
        eye = (x + side * size * 0.3, y + size * WHIM.uniform(0.18, 0.28), z + size * 0.33)
        lump.ball((size * 0.16, size * 0.19, size * 0.08), eye, SOOT, detail=3)
    mouth = (size * WHIM.uniform(0.13, 0.24), size * WHIM.uniform(0.08, 0.24), size * 0.09)
    lump.ball(mouth, (x, y - size * 0.5, z + size * 0.31), SOOT, detail=3)


def candle(wax: Lump, glow: Lump, at: Point, height: float) -> None:
    wax.lathe([(0.06, 0), (0.036, 0.025), (0.033, height), (0, height - 0.01)], at, WAX, 6)
    flame = [(0, 0), (0.022, 0.03), (0.012, 0.07), (0, 0.115)]
    glow.lathe(flame, (at[0], at[1] + height, at[2]), lambda point: (1, 0.72 - point[1] * 4, 0.2), 5)


def crate(piece: Piece, at: Point, size: float) -> None:
    """Adds a slatted box of straw, standing on a point."""
    x, y, z = at
    half = size / 2
    piece.beam((x, y, z), (x, y + size * 0.76, z), (size * 0.92, size * 0.92), (0.5, 0.36, 0.1))
    for height in (0.18, 0.62):
        low, high = y + size * (height - 0.15), y + size * (height + 0.15)
        piece.beam((x, low, z), (x, high, z), (size, size), WOOD)
    for i, j in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        foot = (x + i * (half - 0.02), y, z + j * (half - 0.02))
        piece.beam(foot, (foot[0], y + size * 0.84, foot[2]), (0.07, 0.07), UMBER)


def masonry_arch(headroom: Point, colours: list[Point], spandrel: Point, top: float) -> Piece:
    """Makes an arch between two piers, with its wall up to a height."""
    piece, count = Piece(FRONT, BACK, DOWN), 7

    def point(stone: int, out: float, z: float) -> Point:
        turn = math.pi * (0.06 + 0.88 * stone / count)
        rise = headroom[1] - headroom[0] + out
        return (-(1.34 + out) * math.cos(turn), headroom[0] - 0.1 + (rise + 0.1) * math.sin(turn), z)

    for i in range(count):
        colour, out = colours[i % len(colours)], 0.4 if i == count // 2 else 0.3
        piece.patch([point(i, 0, -0.22), point(i + 1, 0, -0.22), point(i + 1, 0, 0.22), point(i, 0, 0.22)], colour)
        for a, b, z in ((i, i + 1, 0.22), (i + 1, i, -0.22)):
            piece.pillow([point(a, 0, z), point(b, 0, z), point(b, out, z), point(a, out, z)], colour)
            low = [point(a, 0.25, z * 0.96), point(b, 0.25, z * 0.96)]
            high = [(x, top, depth) for x, _, depth in low[::-1]]
            piece.face(*(piece.vertex(at, spandrel) for at in low + high))
    return piece


@functools.cache
def lantern_mesh(drop: float) -> Mesh:
    """Makes a lantern whose flame is so far under its origin. It is all unlit, since its frame is seen dark."""
    lump, dark = Lump("glow"), (0.03, 0.013, 0.007)
    lump.roll([(0, 0, 0), (0, 0.26 - drop, 0)], (0.012, 0.012), dim(dark, 0.5), 1, 4)
    hood = [(0, 0.12), (0.21, 0.1), (0.2, 0.13), (0.08, 0.22), (0.03, 0.3), (0, 0.3)]
    lump.lathe(hood, (0, -drop, 0), lambda at: (0.4, 0.14, 0.03) if at[1] < 0.125 else dark, 8)
    globe = [(0.08, -0.13), (0.125, -0.05), (0.125, 0.03), (0.09, 0.12)]
    lump.lathe(globe, (0, -drop, 0), lambda at: dim(FIRELIGHT, 1.3 - abs(at[1]) * 6), 8)
    lump.lathe([(0, -0.21), (0.05, -0.17), (0.11, -0.15), (0.1, -0.12)], (0, -drop, 0), dark, 8)
    for i in range(4):
        cage = [
            ring(radius, i * math.tau / 4 + 0.6, y - drop) for radius, y in ((0.1, -0.14), (0.145, 0), (0.12, 0.12))
        ]
        lump.roll(cage, (0.011, 0.011), dark, 3, 3)
    return lump.mesh("lantern")


def hang_lantern(zone: Zone, at: Point, drop: float, lumens: float = 9.5e4, colour: str = AMBER) -> None:
    """Hangs a lantern with its flame at a point. Its light is baked."""
    sway = f"turn: ({0.03 / drop:.3f}, 0, {0.02 / drop:.3f}), seconds: 3.4, phase: {WHIM.random():.2f}"
    zone.show(lantern_mesh(drop), (at[0], at[1] + drop, at[2]), Swaying=sway, Opacity="Air")
    zone.light((at[0], at[1] - 0.3, at[2]), lumens, colour)


def unbaked_light(name: str, at: Point, lumens: float, reach: float) -> None:
    """Makes a small real-time light for what has no lightmap, where a baked lantern hangs."""
    spot(name, at, PointLight=light(lumens, reach, AMBER) + ", affects_lightmapped_mesh_diffuse: false")


def attempt(legs: int) -> Mesh:
    """Makes one of the horses that went wrong, on its stand."""
    piece = Piece()
    piece.lathe(
        [(0.3, 0), (0.3, 0.08), (0.19, 0.2), (0.17, 0.5), (0.33, 0.63), (0.34, 0.7), (0, 0.7)], (0, 0, 0), SLATE, 10
    )
    piece.roll([(-0.24, 1.05, 0), (0.2, 1.08, 0)], (0.03, 0.12, 0.11, 0.12, 0.05), BONE, 6, 8)
    piece.roll([(0.15, 1.1, 0), (0.25, 1.32, 0), (0.42, 1.24, 0)], (0.07, 0.06, 0.06, 0.03), BONE, 6, 7)
    piece.roll([(-0.22, 1.08, 0), (-0.32, 1.08, 0), (-0.34, 0.88, 0)], (0.02, 0.035, 0.008), TERRACOTTA, 4, 5)
    piece.roll([(0.06, 1.17, 0), (0.15, 1.31, 0), (0.25, 1.38, 0)], (0.02, 0.035, 0.02), TERRACOTTA, 3, 5)
    for side in (-1, 1):
        piece.ball((0.018, 0.018, 0.012), (0.31, 1.32, side * 0.053), SOOT, detail=3)
        piece.roll([(0.25, 1.35, side * 0.03), (0.24, 1.45, side * 0.05)], (0.022, 0.004), BONE, 1, 4)
        for pair in range(legs // 2):
            x, splay = -0.17 + 0.34 * pair / (legs // 2 - 1), 0.025 * legs
            leg = [(x, 1.03, side * 0.06), (x * 1.2, 0.8 + splay * 1.5, side * splay), (x * 1.2, 0.7, side * splay)]
            piece.roll(leg, (0.035, 0.025, 0.018), BONE, 5, 5)
    return piece.mesh("attempt")


def rubble(colours: list[Point]) -> Mesh:
    """Makes what is left of a wall, at a height to vault."""
    piece = Piece()
    for row in range(3):
        count = 4 + row % 2
        for i in range(count):
            at = ((i + 0.5) * 2.9 / count - 1.45, 0.16 + 0.32 * row, 0)
            piece.slab((2.86 / count, 0.32, 0.34), at, WHIM.choice(colours), segments=1)
    return piece.mesh("rubble")


@functools.cache
def boards() -> Mesh:
    """Makes one cell of a ceiling of planks on joists, with its origin at the planks."""
    piece = Piece(DOWN)
    piece.courses(lambda x, z: (x, 0, z), (-1.6, -1.6, 1.6, 1.6), (1, 9), lambda x, z: dim(WOOD, 0.7), 0, -2)
    for x in (-1.07, 0, 1.07):
        piece.beam((x, -0.1, -1.6), (x, -0.1, 1.6), (0.16, 0.2), dim(WOOD, 0.5), False)
    return piece.mesh("boards")


@functools.cache
def grating() -> Mesh:
    """Makes a round skylight with the night in it, to go under boards."""
    lump, dark = Lump("glow"), (0.004, 0.006, 0.012)
    lump.lathe([(0, -0.22), (0.75, -0.22)], (0, 0, 0), (0.3, 0.45, 0.9), 14)
    lump.lathe([(0.72, -0.21), (0.72, -0.3), (0.92, -0.3), (0.95, 0)], (0, 0, 0), (0.015, 0.022, 0.05), 14)
    for offset in (-0.42, 0, 0.42):
        lump.roll([(offset, -0.26, -0.74), (offset, -0.26, 0.74)], (0.035, 0.035), dark, 1, 4)
        lump.roll([(-0.74, -0.26, offset), (0.74, -0.26, offset)], (0.035, 0.035), dark, 1, 4)
    return lump.mesh("grating")


def tie_beam(zone: Zone, start: Point, end: Point) -> None:
    """Spans a tall space with a solid beam along X or Z, with a brace under each end."""
    piece, half = Piece(FRONT, BACK, DOWN), math.dist(start, end) / 2
    piece.beam((-half, 0, 0), (half, 0, 0), (0.3, 0.36), WOOD)
    for side in (-1, 1):
        piece.beam((side * (half - 0.2), -0.95, 0), (side * (half - 1.05), -0.1, 0), (0.18, 0.2), dim(WOOD, 0.8))
        piece.beam((side * (half - 1.2), 0, 0), (side * (half - 1.1), 0, 0), (0.34, 0.4), IRON)
    at, degrees = [(a + b) / 2 for a, b in zip(start, end, strict=True)], (0, 90 * (start[0] == end[0]), 0)
    zone.put(piece.mesh("beam"), at, degrees)
    zone.solid((half * 2, 0.36, 0.3), at, degrees)

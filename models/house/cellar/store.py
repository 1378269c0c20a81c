"""The top storey: a pot store of red brick under limewashed vaults, with a tall hall in its middle."""

import math
from collections.abc import Callable

from clay import BONE, OCHRE, SOOT, TERRACOTTA, UMBER, WOOD, Lump
from house.cellar.pieces import DOWN, FRONT, SIDES, UP, Piece, dim, flat_floor, flat_wall, mix, ring, wobble
from house.cellar.plan import STOREY, WHIM
from house.cellar.props import (
    EARTHS,
    FIRELIGHT,
    IRON,
    ROPE,
    candle,
    crate,
    crock,
    masonry_arch,
    plate,
    row_of_pots,
    shelf,
)
from house.cellar.zone import Facing, Kit, Mesh, Zone
from studio import Point

BRICKS: list[Point] = [(0.46, 0.16, 0.085), (0.52, 0.21, 0.1), (0.38, 0.13, 0.08), (0.48, 0.19, 0.11), (0.3, 0.13, 0.1)]
SOOTY_BRICKS = [mix(brick, (0.15, 0.15, 0.19), 0.62) for brick in BRICKS]
LIME, SANDSTONE = (0.5, 0.45, 0.38), (0.43, 0.35, 0.26)
HEADROOM = (2.2, 3.12)


def brickwork(is_hidden: Callable[[float, float], bool] = lambda x, y: False, bricks: list[Point] = BRICKS) -> Piece:
    """Makes a brick wall on a course of stone, less the bricks that something will cover."""
    piece = Piece(FRONT)
    piece.courses(flat_wall, (-1.35, -0.03, 1.35, 0.45), (3, 1), lambda x, y: dim(SANDSTONE, 0.6))
    box = (-1.35, 0.45, 1.35, STOREY)
    piece.courses(flat_wall, box, (4, 11), lambda x, y: None if is_hidden(x, y) else WHIM.choice(bricks), 0.5, 2.3)
    return piece


def high_brickwork(is_hidden: Callable[[float, float], bool] = lambda x, y: False) -> Piece:
    """Makes a sooty wall for the upper part of a tall space."""
    piece, box = Piece(FRONT), (-1.36, -0.03, 1.36, STOREY)
    piece.courses(flat_wall, box, (5, 13), lambda x, y: None if is_hidden(x, y) else WHIM.choice(SOOTY_BRICKS), 0.5, -1)
    return piece


def plastered(seed: int) -> Piece:
    """Makes a wall whose limewash has fallen from its foot."""
    piece = brickwork(lambda x, y: y > 2)

    def surface(x: float, up: float) -> Point:
        foot = 1.45 + 0.8 * wobble(x * 1.3, 0, seed)
        height = foot + (STOREY - foot) * max(up - 1, 0) / 4 + 0.03 * min(up, 1)
        return (x, height, 0.2 + 0.02 * wobble(x * 2, up, seed) if up else 0.15)

    piece.sheet(
        surface,
        (-1.35, 0, 1.35, 5),
        (10, 5),
        lambda x, up: dim(LIME, 0.95 - 0.08 * up + 0.7 * wobble(x * 1.5, up * 0.6, seed)),
    )
    return piece


def surround(piece: Piece, half: float, sill: float, spring: float, back: Point) -> None:
    """Frames a round-headed panel of a colour with stones that stand out from the wall."""
    outline = [(-half, sill), (-half, (sill + spring) / 2)]
    outline += [(-half * math.cos(i * math.pi / 7), spring + half * math.sin(i * math.pi / 7)) for i in range(8)]
    outline += [(half, (sill + spring) / 2), (half, sill)]
    hub = piece.vertex((0, (sill + spring) / 2, 0.19), back)
    rim = [piece.vertex((x, y, 0.19), dim(back, 0.45)) for x, y in outline]
    for i in range(len(rim)):
        piece.face(hub, rim[i], rim[i - 1])
    for (x, y), (next_x, next_y) in zip(outline, outline[1:], strict=False):
        size = (0.17, 0.2) if x == next_x else (0.2, 0.17)
        piece.beam((x, y, 0.25), (next_x, next_y, 0.25), size, dim(SANDSTONE, WHIM.uniform(0.9, 1.3)))
    piece.beam((-half - 0.16, sill - 0.04, 0.29), (half + 0.16, sill - 0.04, 0.29), (0.3, 0.11), SANDSTONE)


def niche(bricks: list[Point] = BRICKS) -> Piece:
    piece = brickwork(lambda x, y: abs(x) < 0.2 and 1.25 < y < 2, bricks)
    surround(piece, 0.6, 1, 1.85, (0.07, 0.17, 0.19))
    return piece


def urn_niche(bricks: list[Point] = BRICKS) -> Facing:
    piece = niche(bricks)
    with piece.glazed():
        crock(piece, (0, 1.01, 0.27), 0.78, OCHRE, "vase", 10)
    return Facing(piece.mesh("niche"))


def shrine() -> Facing:
    piece, glow = niche(), Lump("glow")
    plate(piece, (0, 1.8, 0.2), 0.27, TERRACOTTA)
    for x, height in ((-0.36, 0.16), (-0.2, 0.3), (0.02, 0.12), (0.22, 0.36), (0.37, 0.2)):
        candle(piece, glow, (x, 1.01, WHIM.uniform(0.3, 0.38)), height)
    return Facing(piece.mesh("shrine"), glow=glow.mesh("candles"), light=(0, 1.5, 0.7))


def rack(bricks: list[Point] = BRICKS) -> Facing:
    """Makes a wall that is shelved with pots from the floor up."""
    piece = brickwork(lambda x, y: y < 2.1, bricks)
    piece.courses(lambda y, x: (-x, y, 0.15), (0.4, -1.35, 2.2, 1.35), (1, 6), lambda y, x: UMBER, 0, -2)
    for x in (-1.25, 1.25):
        piece.beam((x, 0, 0.3), (x, 2.25, 0.3), (0.09, 0.3), WOOD)
    for y in (0.3, 0.9, 1.5, 2.1):
        piece.beam((-1.3, y - 0.03, 0.31), (1.3, y - 0.03, 0.31), (0.32, 0.06), dim(WOOD, 1.3), False)
        if y < 2:
            row_of_pots(piece, (-1.15, 1.2), y, 0.32, 0.5, EARTHS)
    crock(piece, (WHIM.uniform(-0.5, 0.5), 2.1, 0.3), 0.55, BONE, "vase")
    return Facing(piece.mesh("rack"), (2.7, 2.1, 0.28))


def hung_with_plates() -> Facing:
    piece = plastered(2)
    with piece.glazed():
        for x, y, radius in ((-0.7, 2.15, 0.22), (0, 2.4, 0.32), (0.68, 2.1, 0.2)):
            plate(piece, (x, y, 0.21), radius, WHIM.choice(((0.08, 0.2, 0.45), TERRACOTTA, OCHRE)))
    return Facing(piece.mesh("plates"))


def shelved() -> Facing:
    piece = plastered(3)
    shelf(piece, (-1.05, 0.9), 1.85)
    row_of_pots(piece, (-1, 0.9), 1.85, 0.33, 0.5, EARTHS)
    piece.roll([(0.95, 0.3, 0.3), (1.08, 1.55, 0.2)], (0.022, 0.022), WOOD, 1, 5)
    piece.roll([(0.92, 0, 0.32), (0.96, 0.42, 0.29)], (0.15, 0.1, 0.035), (0.55, 0.4, 0.12), 2, 7)
    return Facing(piece.mesh("shelf"))


def window() -> Facing:
    piece, glow = high_brickwork(lambda x, y: abs(x) < 0.25 and 1.25 < y < 2.4), Piece(FRONT)
    glow.material = "glow"
    surround(piece, 0.62, 0.95, 2.3, SOOT)
    for x in (-0.27, 0.27):
        for row in range(4):
            night = mix((0.05, 0.1, 0.3), (0.2, 0.33, 0.7), row / 4 + WHIM.uniform(0, 0.25))
            y = 1.03 + 0.47 * row
            glow.patch([(x + u, y + v, 0.2) for u, v in ((-0.24, 0), (0.24, 0), (0.24, 0.42), (-0.24, 0.42))], night)
    return Facing(piece.mesh("window"), glow=glow.mesh("panes"))


def door() -> Facing:
    """Makes the door that the player came in by, with the hall's light under it."""
    piece, glow = brickwork(lambda x, y: abs(x) < 0.35 and y < 2), Lump("glow")
    surround(piece, 0.78, 0.02, 1.75, SOOT)
    for i in range(5):
        x = 0.28 * i - 0.56
        top = 1.78 + math.sqrt(0.74**2 - x * x)
        piece.beam((x, 0.1, 0.22), (x, top, 0.22), (0.275, 0.07), (0.1, 0.25, 0.24))
    for y in (0.55, 1.7):
        piece.beam((-0.68, y, 0.265), (0.4, y, 0.265), (0.03, 0.1), IRON)
    handle = [
        (0.45 + 0.09 * math.sin(i * math.tau / 8), 1.05 + 0.09 * math.cos(i * math.tau / 8), 0.29) for i in range(9)
    ]
    piece.roll(handle, (0.018, 0.018), OCHRE, 10, 5)
    glow.slab((1.36, 0.035, 0.02), (0, 0.065, 0.23), FIRELIGHT, segments=1)
    glow.ball((0.1, 0.1, 0.012), (0, 2.05, 0.26), FIRELIGHT, detail=5)
    return Facing(piece.mesh("door"), glow=glow.mesh("chink"))


def flagstones() -> Mesh:
    piece, stones = Piece(UP), ((0.33, 0.27, 0.22), (0.38, 0.3, 0.22), (0.28, 0.25, 0.23), (0.38, 0.24, 0.16))
    piece.courses(flat_floor, (-1.6, -1.6, 1.6, 1.6), (3, 4), lambda x, y: dim(WHIM.choice(stones), 0.9))
    for _ in range(4):
        at = (WHIM.choice((-1, 1)) * WHIM.uniform(0.9, 1.3), 0, WHIM.uniform(-1.3, 1.3))
        piece.lathe([(0.08, 0), (0.05, 0.025), (0, 0.03)], at, WHIM.choice(EARTHS), 3, (8, WHIM.uniform(0, 120), 0))
    return piece.mesh("flagstones")


def vault_height(x: float, z: float) -> float:
    """Two barrel vaults cross in each cell."""
    return 2.3 + 1.25 * math.sqrt(max(1 - (min(abs(x), abs(z)) / 1.62) ** 2, 0))


def vault() -> Mesh:
    piece = Piece(DOWN)

    def surface(u: float, v: float) -> Point:
        x, z = 1.6 * math.sin(u), 1.6 * math.sin(v)
        return (x, vault_height(x, z), z)

    box = (-math.pi / 2, -math.pi / 2, math.pi / 2, math.pi / 2)
    piece.sheet(surface, box, (8, 8), lambda u, v: dim(LIME, 0.95 + 0.35 * wobble(u * 2, v * 2, 1)))
    for i, j in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        rib = [(i * out, vault_height(out, out) - 0.05, j * out) for out in (0, 0.5, 0.9, 1.2, 1.45)]
        for start, end in zip(rib, rib[1:], strict=False):
            piece.beam(start, end, (0.17, 0.2), WHIM.choice(BRICKS), False)
    piece.lathe([(0, -0.22), (0.14, -0.19), (0.24, -0.1), (0.24, 0)], (0, 3.53, 0), SANDSTONE, 8)
    return piece.mesh("vault")


def pier() -> Mesh:
    piece, y = Piece(*SIDES), -0.03
    for height, side in ((0.48, 0.6), (0.55, 0.54), (0.5, 0.56), (0.55, 0.53), (0.17, 0.62), (1.36, 0.54)):
        piece.beam(
            (0, y, 0), (0, y + height - 0.012, 0), (side, side), dim(SANDSTONE, WHIM.uniform(0.65, 1.1)), side > 0.58
        )
        y += height
    piece.beam((0, 0, 0), (0, STOREY, 0), (0.5, 0.5), UMBER)
    return piece.mesh("pier")


def pendant() -> Mesh:
    """Makes the boss from which arches spring where there is no pier."""
    piece = Piece(*SIDES)
    piece.lathe([(0, 1.98), (0.1, 2.03), (0.36, 2.14), (0.43, 2.25), (0.4, 2.4), (0.4, 3)], (0, 0, 0), SANDSTONE, 8)
    return piece.mesh("pendant")


def coping() -> Mesh:
    """Makes the top of a wall that stands free in the hall."""
    piece = Piece(*SIDES, UP)
    for i in range(4):
        piece.beam((0.7 * i - 1.4, STOREY, 0), (0.7 * i - 0.71, STOREY, 0), (0.48, 0.14), SANDSTONE)
    return piece.mesh("coping")


def clutter() -> list[Mesh]:
    jars, packed, nested = Piece(), Piece(), Piece()
    crock(jars, (0, 0, 0), 0.62, TERRACOTTA, "jar", 10)
    crock(jars, (0.24, 0, 0.2), 0.3, OCHRE, "bottle")
    crate(packed, (0, 0, 0), 0.46)
    crock(packed, (0.03, 0.25, 0), 0.42, BONE, "vase")
    for i in range(4):
        crock(nested, (0.012 * i, 0.11 * i, 0), 0.38, EARTHS[i % 2], "planter", 9)
    return [piece.mesh("pots") for piece in (jars, packed, nested)]


def kit() -> Kit:
    bare = Facing(brickwork().mesh("bricks"))
    limewash = Facing(plastered(1).mesh("limewash"))
    facings = [bare, limewash, bare, limewash, rack(), rack(), urn_niche(), hung_with_plates(), shelved()]
    arch = masonry_arch(HEADROOM, [BRICKS[1], SANDSTONE], LIME, STOREY).mesh("arch")
    extras = {"window": window(), "door": door(), "high": Facing(high_brickwork().mesh("high bricks"))}
    floors = [flagstones(), flagstones()]
    return Kit(facings, shrine(), floors, [vault()], pier(), arch, HEADROOM, clutter(), BRICKS, extras=extras)


def chandelier(zone: Zone, at: Point, drop: float) -> None:
    """Hangs the storey's landmark: a great wheel, ringed with burning pots, that turns a little on its ropes."""
    lump, dark = Lump("glow"), (0.07, 0.026, 0.01)
    for radius, y, count in ((1.9, 0, 14), (1.05, -0.65, 8)):
        rim = [(radius - 0.1, y - 0.07), (radius + 0.1, y - 0.07), (radius + 0.1, y + 0.07), (radius - 0.1, y + 0.07)]
        lump.lathe([*rim, rim[0]], (0, -drop, 0), dark, count * 2)
        for i in range(count):
            turn = i * math.tau / count
            lump.roll([(0, y - drop, 0), ring(radius, turn, y - drop)], (0.05, 0.035), dark, 1, 4)
            pot = [(0, -0.42), (0.12, -0.37), (0.17, -0.25), (0.12, -0.13), (0.06, -0.06)]
            lump.lathe(pot, ring(radius, turn, y - drop), lambda point: dim(FIRELIGHT, 0.1 - point[1] * 3), 7)
            if i % 2 and not y:
                lump.roll([(0, 0, 0), ring(radius, turn, -drop)], (0.02, 0.02), dim(ROPE, 0.2), 1, 4)
    lump.lathe([(0, -1), (0.2, -0.8), (0.1, -0.5), (0.26, 0), (0, 0.2)], (0, -drop, 0), dark, 8)
    lump.ball((0.3, 0.3, 0.3), (0, -drop - 1.2, 0), (1, 0.62, 0.22), detail=8)
    swing = "turn: (0, 0.1, 0), seconds: 9"
    zone.show(lump.mesh("chandelier"), (at[0], at[1] + drop, at[2]), Swaying=swing, Opacity="Air")
    zone.light((at[0], at[1] + 0.1, at[2]), 6e5, radius=0.9)

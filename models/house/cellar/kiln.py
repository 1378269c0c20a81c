"""The bottle kiln and its fire. Points are from the middle of its floor, and its mouth faces +Z."""

import math

import numpy
from mathutils import Vector

from clay import BONE, OCHRE, SOOT, UMBER, Lump, node
from house.cellar.pieces import DOWN, SIDES, UP, Piece, dim, mix, ring
from house.cellar.plan import WHIM
from house.cellar.props import IRON, plate
from house.cellar.store import BRICKS, SANDSTONE
from house.cellar.zone import Mesh, Zone
from house.fittings import light, mark, spot
from studio import Point

# The outside and the chamber, as (radius, height).
BOTTLE = ((2.2, 0), (2.28, 1.4), (2.25, 2.5), (2.05, 3.4), (1.6, 4.3), (1.1, 5.2), (0.82, 6.2), (0.68, 8), (0.72, 10.8))
CHAMBER = ((1.75, 0), (1.75, 2.05), (1.55, 2.5), (1.1, 2.85), (0.3, 3.05))
# The mouth's half width, the height at which its arch springs, the arch's rise, and how far out its porch stands.
HALF, SPRING, RISE, PORCH = 1.1, 1.15, 0.92, 2.42
STONES = 15
FIREBRICKS = ((0.3, 0.15, 0.08), (0.24, 0.11, 0.07), (0.34, 0.2, 0.1))
PEDESTAL, NEST = (-0.72, 0.42, 0.25), (0.4, 0, 0.15)
DENSITY = 9


def radius_at(profile: tuple[Point, ...], height: float) -> float:
    return float(numpy.interp(height, [y for _, y in profile], [radius for radius, _ in profile]))


def is_in_mouth(at: Point) -> bool:
    """Says whether a brick there would be in the mouth, or in the inner half of the porch's stones."""
    return at[2] > 0 and math.hypot(at[0] / (HALF + 0.24), max(at[1] - SPRING, 0) / (RISE + 0.2)) < 1


def lay_rings(piece: Piece, profile: tuple[Point, ...], heights: list[float], is_inside: bool = False) -> None:
    """Lays a course of bricks between each height and the next, all the way round but for the mouth."""
    for row, (low, high) in enumerate(zip(heights, heights[1:], strict=False)):
        below, above = radius_at(profile, low), radius_at(profile, high)
        count = max(round(math.tau * below / 0.45), 12)
        for i in range(count):
            left, right = ((i + end + row % 2 / 2) * math.tau / count for end in (0, 1))
            if is_in_mouth(ring(below, (left + right) / 2, (low + high) / 2)):
                continue
            corners = [
                ring(below, left, low),
                ring(below, right, low),
                ring(above, right, high),
                ring(above, left, high),
            ]
            if is_inside:
                piece.pillow(corners[::-1], mix(WHIM.choice(FIREBRICKS), SOOT, low / 3.6))
            else:
                is_pattern = 2.8 < low < 3.4 and (i + row) % 2 or 5.2 < low < 5.5
                lay = piece.patch if low > 5.6 else piece.pillow
                lay(corners, dim(BONE, 0.85) if is_pattern else dim(WHIM.choice(BRICKS), 1.2))


def hoop(piece: Piece, height: float, gap: float = 0) -> None:
    """Binds the kiln with a riveted iron band, which stops so many radians short of the front."""
    radius, count = radius_at(BOTTLE, height) + 0.04, 20
    turns = [gap + (math.tau - 2 * gap) * i / count for i in range(count + 1)]
    for start, end in zip(turns, turns[1:], strict=False):
        piece.beam(ring(radius + 0.02, start, height), ring(radius + 0.02, end, height), (0.07, 0.15), IRON, False)
        if height < 3:
            piece.ball((0.035, 0.035, 0.035), ring(radius + 0.055, start, height), (0.25, 0.2, 0.15), detail=3)


def mouth_point(joint: int, out: float) -> tuple[float, float]:
    """Returns X and Y on the mouth's outline, or so far outside it. Three stones on each side make its jambs."""
    from_end = min(joint, STONES - joint)
    if from_end < 3:
        return math.copysign(HALF + out, joint - STONES / 2), SPRING * from_end / 3 - 0.03 * (from_end == 0)
    turn = math.pi * (joint - 3) / (STONES - 6)
    return -(HALF + out) * math.cos(turn), SPRING + (RISE + out) * math.sin(turn)


def porch(outside: Piece, inside: Piece) -> None:
    """Builds the stone arch of the mouth, through the whole thickness of the wall."""
    for i in range(STONES):
        colour = dim(SANDSTONE, 1.6 if i % 2 else 1.25)
        outline = [mouth_point(i, 0), mouth_point(i + 1, 0), mouth_point(i + 1, 0.48), mouth_point(i, 0.48)]
        front = [(x, y, PORCH) for x, y in outline]
        back = [(x, y, math.sqrt(1.68**2 - x * x) - 0.25 * max(y - 2, 0)) for x, y in outline]
        outside.pillow(front, colour, rise=0.04)
        outside.pillow([front[3], front[2], back[2], back[3]], colour)
        inside.pillow([back[0], back[1], front[1], front[0]], dim(colour, 0.6))
        inside.pillow(back[::-1], dim(colour, 0.4))
    with outside.glazed():
        plate(outside, (0, 2.4, PORCH + 0.03), 0.3, (0.05, 0.16, 0.4), OCHRE)
        z = PORCH + 0.07
        outside.roll([(-0.12, 2.39, z), (0.08, 2.39, z)], (0.035, 0.05, 0.04), BONE, 2, 6)
        outside.roll([(0.06, 2.4, z), (0.1, 2.51, z), (0.17, 2.47, z)], (0.035, 0.028, 0.018), BONE, 4, 6)
        for x in (-0.11, -0.07, 0.03, 0.07):
            outside.roll([(x, 2.38, z), (x * 1.3, 2.26, z)], (0.016, 0.012), BONE, 1, 4)


def door_frame() -> Lump:
    """Makes the studded iron rim of the mouth. The game outlines it for the whole kiln, so it has no lightmap."""
    piece = Piece()
    rim = [(*mouth_point(joint, 0.04), PORCH + 0.03) for joint in range(STONES + 1)]
    for start, end in zip(rim, rim[1:], strict=False):
        piece.beam(start, end, (0.11, 0.11), dim(IRON, 2))
    for x, y, z in rim[1:-1]:
        piece.ball((0.04, 0.04, 0.03), (x, y, z + 0.055), OCHRE, detail=4)
    return piece


def hearth() -> Mesh:
    """Makes the rings of paving in the kiln and round it, level with the hall's floor."""
    piece = Piece(UP)
    for row in range(9):
        near, far, count = 0.25 + 0.37 * row, 0.62 + 0.37 * row, 7 + 4 * row
        for i in range(count):
            left, right = ((i + end + row % 2 / 2) * math.tau / count for end in (0, 1))
            colour = WHIM.choice(FIREBRICKS if row < 6 else BRICKS) if row < 8 else SANDSTONE
            corners = [
                ring(near - 0.045, left, 0),
                ring(far, left, 0),
                ring(far, right, 0),
                ring(near - 0.045, right, 0),
            ]
            piece.pillow(corners, colour, rise=0.016)
    piece.lathe([(0.3, 0), (0.24, 0.015), (0, 0.015)], (0, 0, 0), FIREBRICKS[2], 7)
    return piece.mesh("hearth")


def furniture() -> Mesh:
    """Makes the pedestal for the horse, and the logs that are laid round the chamber."""
    piece, (x, top, z) = Piece(), PEDESTAL
    profile = [(0.3, 0), (0.3, 0.07), (0.2, 0.13), (0.19, top - 0.14), (0.34, top - 0.07), (0.34, top), (0, top)]
    piece.lathe(profile, (x, 0, z), dim(BONE, 0.6), 14)
    for i in range(26):
        turn = 1.3 + (math.tau - 2.6) * i / 25
        lean = 0.2 * (-1) ** i
        log = [ring(1.28, turn - lean, 0.07), ring(1.62, turn + lean, WHIM.uniform(0.15, 0.45))]
        piece.roll(log, (0.07, 0.06), dim(UMBER, WHIM.uniform(0.3, 0.8)), 1, 6)
    return piece.mesh("kindling")


def harden(zone: Zone, at: Vector) -> None:
    """Makes the kiln solid and hollow, out of a ring of boxes, a lid, a porch and a cone."""
    for i in range(2, 13):
        turn = i * math.tau / 14
        zone.solid((1, 2.9, 0.5), at + Vector(ring(2, turn, 1.45)), (0, math.degrees(turn), 0))
    for side in (-1, 1):
        zone.solid((0.48, 2.5, 1.15), at + Vector((side * (HALF + 0.24), 1.25, PORCH - 0.575)))
    zone.solid((3, 0.9, 1.05), at + Vector((0, SPRING + RISE + 0.4, PORCH - 0.525)))
    zone.solid((0.5, PEDESTAL[1], 0.5), at + Vector((PEDESTAL[0], PEDESTAL[1] / 2, PEDESTAL[2])))
    heights = (2.75, 3.4, 5.2, 6.2, 10.8)
    points = [at + Vector(ring(radius_at(BOTTLE, y), i * math.tau / 12, y)) for y in heights for i in range(12)]
    faces = [
        [low + i, low + (i + 1) % 12, low + 12 + (i + 1) % 12, low + 12 + i]
        for low in range(0, 48, 12)
        for i in range(12)
    ]
    zone.surface(points, [*faces, list(range(11, -1, -1))])


def tongue(lean: float) -> Mesh:
    """Makes a flame 1 m high, in three layers of which the hottest is towards +Z."""
    lump = Lump("glow")
    layers = (
        (1, 0.15, (0.75, 0.09, 0.006), (0.35, 0.012, 0.002)),
        (0.72, 0.115, (1, 0.26, 0.015), (0.85, 0.11, 0.005)),
        (0.42, 0.075, (1, 0.68, 0.16), (1, 0.36, 0.025)),
    )
    for i, (height, girth, base, tip) in enumerate(layers):
        bends = ((0, 0), (0.5, 0.3), (-0.45, 0.62), (0.3, 0.85), (1, 1))
        spine = [(lean * bend * height, y * height, 0.075 * i) for bend, y in bends]

        def heat(point: Point, base: Point = base, tip: Point = tip, height: float = height) -> Point:
            return mix(base, tip, point[1] / height)

        lump.roll(spine, [girth * share for share in (0.55, 1, 0.85, 0.5, 0.24, 0.02)], heat, 10, 6)
    return lump.mesh("tongue")


def fire(at: Vector) -> None:
    """Makes the flames, embers and lights, all hidden until the kiln is lit."""
    embers, tongues = Lump("glow"), [tongue(lean) for lean in (0.09, -0.11, 0.05, -0.06)]
    for _ in range(70):
        size, place = WHIM.uniform(0.025, 0.06), ring(WHIM.uniform(1.15, 1.45), WHIM.uniform(1.2, math.tau - 1.2), 0.03)
        embers.ball((size, size * 0.7, size), place, mix((0.4, 0.02, 0), (1, 0.3, 0.02), WHIM.random()), detail=3)
    made = mark(embers.finish("fire", at), setpiece="scenery", Visibility="Hidden", Opacity="Air")
    for row, (radius, count, tallest) in enumerate(((1.54, 17, 1.75), (1.34, 14, 0.85))):
        for i in range(count):
            turn = 1.35 + (math.tau - 2.7) * (i + WHIM.uniform(-0.25, 0.25)) / (count - 1)
            x, y, z = ring(radius, turn, 0.05)
            towards_view = (0, math.degrees(math.atan2(-x, 3 - z)), 0)
            flame = node(f"flame {row} {i}", WHIM.choice(tongues), (x, y, z), towards_view)
            height = tallest * WHIM.uniform(0.55, 1)
            flame.parent, flame.scale = made, (0.5 + height * 0.45, 0.5 + height * 0.3, height)
            mark(flame, Flickering="")
    glows = (("firelight", (0.1, 1.45, 0.75), 1.1e5, 4.5), ("firelight spill", (0, 1.1, 3.1), 6e4, 8))
    for name, place, lumens, reach in glows:
        spot(name, place, PointLight=light(lumens, reach, "#ff9440"), Flickering="").parent = made
    spot("sparks", (0, 1.3, -0.2), Dust="half_size: (1, 1, 0.9), count: 30").parent = made


def build(zone: Zone, at: Vector) -> None:
    body, neck, inside = Piece(*SIDES), Piece(*SIDES), Piece(*SIDES, DOWN)
    lay_rings(body, BOTTLE, [0.22 * i - 0.02 for i in range(13)])
    lay_rings(neck, BOTTLE, [2.62 + 0.24 * i for i in range(35)])
    lay_rings(inside, CHAMBER, [0.205 * i for i in range(13)] + [2.62, 2.76, 2.87, 2.94, 3, 3.05], True)
    neck.lathe([(radius - 0.07, y) for radius, y in BOTTLE[3:]], (0, 0, 0), UMBER, 12)
    inside.lathe([(0, 3.03), (0.5, 3.03)], (0, 0, 0), SOOT, 8)
    porch(body, inside)
    for height in (0.55, 1.6):
        hoop(body, height, 0.72)
    for height in (2.72, 3.7, 4.9, 6.6, 8.4):
        hoop(neck, height)
    mark(door_frame().finish("kiln", at), setpiece="scenery", Interactable='prompt: "Light the kiln", reach: 2.8')
    for mesh in (body.mesh("kiln body"), neck.mesh("kiln neck"), inside.mesh("kiln chamber"), hearth(), furniture()):
        zone.put(mesh, at, density=DENSITY)
    harden(zone, at)
    fire(at)
    spot("shelf", at + Vector(PEDESTAL))
    spot("nest", at + Vector(NEST))
    spot("kiln mouth", at + Vector((0, 0, PORCH + 1.5)))
    spot("kiln approach", at + Vector((3, 0, PORCH + 1.5)))
    spot("ending view", at + Vector((0, 1.2, PORCH + 3.5)), (1, 0, 0))
    spot("ending stand", at + Vector((0, 0, PORCH + 4.1)))

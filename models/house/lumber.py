"""What has been put away in the attic. Each thing stands on its origin and faces +Z."""

import math
from collections.abc import Callable

from mathutils import Vector, noise

from clay import OCHRE, SLATE, SOOT, TERRACOTTA
from house.furniture import TEAL, hat
from house.stage import (
    BRASS,
    COBALT,
    CREAM,
    HONEY,
    IRON,
    LINEN,
    OXBLOOD,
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

CARDBOARD, ROSE = (0.46, 0.3, 0.15), (0.62, 0.25, 0.24)
PAINTS = ((0.7, 0.1, 0.06), HONEY, (0.1, 0.3, 0.6), (0.2, 0.45, 0.15))


def carton(lump: Clay, size: Point, at: Point, yaw: float = 0, is_open: bool = False) -> None:
    """A cardboard box, with a label and either tape or raised flaps."""
    colour, turn = varied(CARDBOARD), math.radians(yaw)
    across, ahead = Vector((math.cos(turn), 0, -math.sin(turn))), Vector((math.sin(turn), 0, math.cos(turn)))
    middle, half = Vector(at) + Vector((0, size[1] / 2, 0)), Vector((0, size[1] / 2, 0))
    lump.plank(size, middle, colour, (0, yaw, 0))
    lump.pat((size[0] * 0.4, size[1] * 0.28, 0.008), middle + ahead * size[2] / 2, LINEN, (0, yaw, chance.gauss(0, 5)))
    if not is_open:
        lump.pat((0.07, size[2] - 0.04, 0.008), middle + half, shaded(colour, 1.4), (-90, yaw, 0))
        return
    lump.pat((size[0] - 0.07, size[2] - 0.07, 0.008), middle + half, SOOT, (-90, yaw, 0))
    for side in (-1, 1):
        place = middle + half + across * side * (size[0] / 2 + 0.05) + Vector((0, 0.04, 0))
        lump.plank((0.2, 0.014, size[2] - 0.03), place, colour, (0, yaw, side * 38))


def chest(lump: Clay, size: Point, colour: Point) -> None:
    """A travelling trunk with a domed lid, straps and brass corners."""
    width, height, depth = size
    lump.slab((width, height * 0.72, depth), (0, height * 0.36 + 0.01, 0), colour)
    lid = [(0, -width / 2), (depth / 2, -width / 2), (depth / 2, width / 2), (0, width / 2)]
    dome = height - depth / 2
    lump.lathe(lid, (0, dome, 0), shaded(colour, 1.15), 14, (0, 0, 90))
    lump.plank((width + 0.03, 0.05, depth + 0.03), (0, height * 0.68, 0), WALNUT)
    for side in (-1, 1):
        strap = [
            (depth / 2 - 0.01, -0.04),
            (depth / 2 + 0.015, -0.03),
            (depth / 2 + 0.015, 0.03),
            (depth / 2 - 0.01, 0.04),
        ]
        lump.lathe(strap, (side * width * 0.3, dome, 0), OCHRE, 14, (0, 0, 90))
        lump.plank((0.075, height * 0.68, depth + 0.025), (side * width * 0.3, height * 0.35, 0), OCHRE)
        lump.plank((0.1, 0.1, depth + 0.02), (side * (width / 2 - 0.04), 0.055, 0), BRASS)
    lump.plank((0.11, 0.14, 0.04), (0, height * 0.62, depth / 2 + 0.01), BRASS)
    lump.pat((0.16, 0.11, 0.012), (width * 0.12, height * 0.3, depth / 2), CREAM, (0, 0, 12))


def drape(stage: Stage, radii: Point, height: Callable[[float, float], float], colour: Point = LINEN) -> None:
    """A dust sheet over something whose top is a function of -1 to 1 across and along it. It falls in folds."""
    girth, fall, seed = math.pi * (radii[0] + radii[1]), height(0, 0), Vector((chance.uniform(0, 50), 0, 0))

    def fold(along: float) -> float:
        turn = along / girth * math.tau
        return math.sin(turn * 9 + 3 * noise.noise(seed + Vector((math.sin(turn), math.cos(turn), 0)) * 1.5))

    def surface(along: float, up: float) -> Point:
        turn = along / girth * math.tau
        x, z = math.sin(turn), math.cos(turn)
        squareness = (x**4 + z**4) ** -0.25
        x, z = x * squareness, z * squareness
        if up >= fall:
            share = 1 - (up - fall) / radii[0]
            return (x * share * radii[0], height(x * share, z * share), z * share * radii[1])
        drop = 1 - up / fall
        flare = 1.04 + drop * (0.08 + 0.11 * fold(along)) + 0.14 * drop**8
        return (x * radii[0] * flare, height(x, z) * (1 - drop) - 0.005, z * radii[1] * flare)

    def cloth(along: float, up: float) -> Point:
        return shaded(colour, 1 + 0.14 * fold(along) * max(1 - up / fall, 0))

    rows = [fall * share for share in (0, 0.08, 0.5, 0.9)] + steps(fall, fall + radii[0] * 0.999, 5)
    stage.clay.sheet(steps(0, girth, 44), rows, surface, cloth)
    stage.solid((radii[0] * 2, fall, radii[1] * 2))


def sheeted_chair(stage: Stage) -> None:
    def height(x: float, z: float) -> float:
        back = 0.62 / (1 + math.exp((z + 0.35) * 10)) * (1 - 0.2 * x * x)
        return 0.5 + max(back, 0.22 * min(abs(x) * 1.3, 1) ** 3)

    drape(stage, (0.42, 0.4), height)


def sheeted_figure(stage: Stage) -> None:
    """It might be a statue, and it might be someone standing very still."""
    drape(stage, (0.27, 0.22), lambda x, z: 1.25 + 0.36 / (1 + math.exp((math.hypot(x, z) - 0.62) * 9)))


def rocking_horse(stage: Stage) -> None:
    """It runs along X, and rocks by itself."""
    lump, paint = Clay(), (0.66, 0.62, 0.56)

    def dapple(point: Vector) -> Point:
        return mixed(paint, (0.2, 0.2, 0.24), noise.noise(point * 16) * 1.8)

    lump.roll(
        [(-0.33, 0.6, 0), (0, 0.57, 0), (0.3, 0.62, 0)], (0.05, 0.14, 0.135, 0.125, 0.135, 0.14, 0.07), dapple, 10, 9
    )
    lump.roll([(0.2, 0.6, 0), (0.3, 0.82, 0), (0.37, 0.97, 0)], (0.115, 0.085, 0.06), paint, 4, 8)
    lump.roll([(0.31, 1, 0), (0.43, 0.94, 0), (0.55, 0.83, 0)], (0.04, 0.082, 0.065, 0.055, 0.04), paint, 6, 8)
    lump.ball((0.15, 0.05, 0.15), (-0.02, 0.675, 0), OXBLOOD, detail=7)
    lump.roll([(-0.32, 0.66, 0), (-0.46, 0.64, 0), (-0.52, 0.34, 0)], (0.02, 0.05, 0.055, 0.01), WALNUT, 6, 6)
    for share in steps(0, 1, 5):
        lump.ball((0.06, 0.035, 0.03), (0.11 + 0.2 * share, 0.75 + 0.3 * share, 0), WALNUT, (0, 0, -20), 4)
    for side in (-1, 1):
        rocker = [(x, 0.03 + 0.42 * x * x, side * 0.17) for x in steps(-0.64, 0.64, 4)]
        lump.roll(rocker, (0.028, 0.032, 0.028), OXBLOOD, 8, 5)
        lump.bead(0.016, (0.42, 0.975, side * 0.062), SOOT)
        lump.roll([(0.34, 1.03, side * 0.04), (0.33, 1.13, side * 0.055)], (0.024, 0.004), paint, 1, 5)
        for end in (-1, 1):
            lump.roll(
                [(end * 0.2, 0.56, side * 0.07), (end * 0.38, 0.1, side * 0.17)], (0.06, 0.035, 0.032), paint, 2, 6
            )
    made = stage.put("rocking horse", lump, Swaying="turn: (0, 0, 0.06), shift: (-0.03, 0, 0), seconds: 2.6")
    stage.moving[made] = 45
    stage.solid((1.1, 0.9, 0.36))


def bear(stage: Stage) -> None:
    """A teddy, sitting, who has lost an eye."""
    clay, fur = stage.clay, (0.5, 0.27, 0.09)
    clay.ball((0.13, 0.16, 0.11), (0, 0.15, 0), fur, detail=6)
    clay.ball((0.11, 0.1, 0.1), (0.015, 0.37, 0.02), fur, detail=7)
    clay.ball((0.05, 0.04, 0.04), (0.015, 0.35, 0.11), CREAM, detail=4)
    for place in ((0.015, 0.365, 0.147), (-0.025, 0.405, 0.103)):
        clay.bead(0.014, place, SOOT)
    clay.hoop(0.075, (0, 0.285, 0.01), 0.018, OXBLOOD, (0, 0, 0))
    for side in (-1, 1):
        clay.ball((0.042, 0.042, 0.02), (0.015 + side * 0.085, 0.46, 0.01), fur, detail=4)
        clay.roll([(side * 0.1, 0.25, 0), (side * 0.19, 0.11, 0.08)], (0.04, 0.046, 0.03), fur, 2, 6)
        clay.roll([(side * 0.06, 0.05, 0.03), (side * 0.15, 0.055, 0.23)], (0.05, 0.05, 0.055), fur, 2, 6)


def blocks(stage: Stage) -> None:
    """A tower of bricks, and some that have fallen."""
    places = ((0, 0, 0), (0.11, 0, 0.01), (0.055, 1, 0), (0.05, 2, 0), (0.3, 0, 0.16), (-0.18, 0, 0.2))
    for i, (x, level, z) in enumerate(places):
        stage.clay.plank((0.1, 0.1, 0.1), (x, 0.05 + 0.1 * level, z), PAINTS[i % 4], (0, chance.uniform(-25, 25), 0))


def train(stage: Stage) -> None:
    """A wooden engine and its truck, along X."""
    clay = stage.clay
    clay.rod((0.02, 0.11, 0), (0.22, 0.11, 0), 0.055, PAINTS[3], 8)
    clay.plank((0.11, 0.17, 0.13), (-0.03, 0.135, 0), PAINTS[0])
    clay.roll([(0.17, 0.15, 0), (0.17, 0.25, 0)], (0.018, 0.032), IRON, 1, 6)
    clay.plank((0.2, 0.09, 0.12), (-0.24, 0.09, 0), PAINTS[2])
    for x in (-0.3, -0.18, -0.02, 0.16):
        clay.rod((x, 0.04, -0.08), (x, 0.04, 0.08), 0.04, HONEY, 7)


def dolls_house(stage: Stage) -> None:
    """Someone has left its lights on."""
    clay = stage.clay
    clay.plank((0.7, 0.6, 0.36), (0, 0.3, 0), (0.72, 0.55, 0.45))
    clay.plank((0.66, 0.27, 0.27), (0, 0.6, 0), (0.72, 0.55, 0.45), (45, 0, 0))
    clay.plank((0.09, 0.2, 0.09), (0.2, 0.82, 0), TERRACOTTA)
    clay.pat((0.12, 0.22, 0.012), (0, 0.13, 0.18), OXBLOOD)
    for side in (-1, 1):
        clay.plank((0.8, 0.03, 0.35), (0, 0.69, side * 0.115), SLATE, (side * 43, 0, 0))
    for x, y in ((-0.22, 0.17), (0.22, 0.17), (-0.22, 0.43), (0, 0.43), (0.22, 0.43)):
        clay.pat((0.15, 0.17, 0.008), (x, y, 0.182), WALNUT)
        for across in (-0.03, 0.03):
            for up in (-0.035, 0.035):
                stage.glow.pat((0.048, 0.058, 0.002), (x + across, y + up, 0.193), (0.9, 0.5, 0.14))
    stage.solid((0.72, 0.8, 0.38))


def dress_form(stage: Stage) -> None:
    """A dressmaker's dummy in a hat."""
    figure = ((0, 0.5), (0.3, 0.45), (0.24, 0.8), (0.12, 1.05), (0.18, 1.25), (0.19, 1.36), (0.05, 1.45), (0.04, 1.58))
    stage.clay.lathe(figure, (0, 0, 0), lambda it: ROSE if it.y < 1.4 else WALNUT, 12)
    stage.clay.lathe(((0.22, 0), (0.2, 0.04), (0.03, 0.09), (0.025, 0.52)), (0, 0, 0), WALNUT, 8)
    stage.clay.hoop(0.125, (0, 1.05, 0), 0.022, CREAM, (0, 0, 0))
    hat(stage.clay, (0, 1.56, 0), (8, 0, 12))
    stage.solid((0.45, 1.5, 0.45))


def birdcage(stage: Stage, drop: float) -> None:
    """An empty cage, which hangs so far below the origin and swings a little."""
    cage = Clay()
    cage.rod((0, 0, 0), (0, -drop, 0), 0.006, IRON, 4)
    cage.lathe(((0, -0.52), (0.18, -0.51), (0.18, -0.47), (0, -0.48)), (0, -drop, 0), BRASS, 10)
    for turn in steps(0, math.tau, 10)[:-1]:
        bar = ((0.17, -0.48), (0.17, -0.25), (0.13, -0.08), (0, 0))
        points = [(radius * math.sin(turn), y - drop, radius * math.cos(turn)) for radius, y in bar]
        cage.roll(points, (0.007, 0.007), BRASS, 4, 3)
    stage.moving[stage.put("birdcage", cage, Swaying="turn: (0.02, 0.3, 0.03), seconds: 5")] = 30


def kite(stage: Stage) -> None:
    """A kite, pinned flat with its tail hanging."""
    corners = ((0, -0.5), (0.3, 0), (0, 0.26), (-0.3, 0))
    for i in range(4):
        stage.clay.cutout([(0, 0), corners[i - 1], corners[i]], 0.04, PAINTS[i])
    tail = [(0.08 * math.sin(i * 1.7), -0.5 - 0.14 * i, 0.04) for i in range(5)]
    stage.clay.roll(tail, (0.006, 0.006), LINEN, 8, 3)
    for i, place in enumerate(tail[1:]):
        stage.clay.pat((0.11, 0.04, 0.012), place, PAINTS[i], (0, 0, chance.uniform(-30, 30)))


def scribble(stage: Stage, at: Point, subject: int) -> None:
    """A child's picture of the sun, the house or a flower, pinned up."""
    with stage.at(at, roll=chance.uniform(-9, 9)):
        clay = stage.clay
        clay.pat((0.24, 0.3, 0.004), (0, 0, 0.016), CREAM)
        clay.disc(0.009, (0, 0.13, 0.025), OXBLOOD, 5)
        if subject == 1:
            clay.cutout([(-0.06, -0.1), (0.06, -0.09), (0.065, 0.01), (-0.06, 0)], 0.024, PAINTS[2])
            clay.cutout([(-0.09, 0), (0.09, 0.01), (0, 0.09)], 0.025, PAINTS[0])
            return
        if subject == 2:
            clay.cutout([(-0.012, -0.13), (0, -0.13), (0.006, 0), (-0.006, 0)], 0.023, PAINTS[3])
        for turn in steps(0, math.tau, 7)[:-1]:
            place = (0.058 * math.cos(turn), 0.02 + 0.058 * math.sin(turn), 0.024)
            clay.disc(0.022 if subject else 0.012, place, PAINTS[0 if subject else 1], 5)
        clay.disc(0.035, (0, 0.02, 0.025), HONEY, 8)


def den(stage: Stage) -> None:
    """A tent of patchwork over a clothes horse, lit from inside, where someone has been sleeping."""
    clay, slope = stage.clay, math.hypot(0.6, 1.15)
    for side in (-1, 1):
        for face in (-1, 1):
            with stage.at((side * 0.3, 0.575, 0), side * face * 90, -face * 27.5):
                for i, x in enumerate(steps(-0.39, 0.39, 3)):
                    for j, y in enumerate(steps(-slope * 0.4, slope * 0.4, 4)):
                        colour = (ROSE, CREAM, TEAL, HONEY, LINEN)[(i * 2 + j * 3 + side) % 5]
                        clay.pat((0.262, slope / 5 + 0.002, 0.02), (x, y, 0.002), varied(colour))
        for z in (-0.53, 0.53):
            clay.rod((side * 0.62, 0, z), (-side * 0.1, 1.34, z), 0.022, PINE, 5)
    clay.rod((0, 1.17, -0.62), (0, 1.17, 0.62), 0.025, PINE, 5)
    clay.cutout([(-0.6, 0), (0.6, 0), (0, 1.15)], -0.5, ROSE)
    clay.ball((0.44, 0.07, 0.5), (0, 0.04, 0.05), COBALT, detail=7)
    clay.ball((0.24, 0.09, 0.15), (0.02, 0.15, -0.28), CREAM, (25, 0, 0), 6)
    with stage.at((-0.12, 0.08, 0.25), 20):
        bear(stage)
    clay.rod((0, 1.17, 0.25), (0, 0.92, 0.25), 0.005, IRON, 4)
    stage.glow.ball((0.06, 0.07, 0.06), (0, 0.87, 0.25), (1, 0.62, 0.25), detail=5)
    stage.point((0, 0.82, 0.46), 38000)
    stage.solid((1.1, 1.1, 1.05))


def carpet(lump: Clay, start: Point, end: Point, colour: Point) -> None:
    """A carpet, rolled up and tied twice."""
    for first, last, radius, dye in ((0, 1, 0.115, colour), (-0.02, 1.02, 0.065, LINEN)):
        lump.rod(Vector(start).lerp(end, first), Vector(start).lerp(end, last), radius, dye, 8)
    for share in (0.2, 0.78):
        lump.rod(Vector(start).lerp(end, share), Vector(start).lerp(end, share + 0.025), 0.125, LINEN, 8)

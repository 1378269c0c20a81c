"""The artifact's last room: the inside of a kiln that keeps time, with fire in its walls and wheels in its window."""

import functools
import math

from clay import SOOT
from house.artifact_shell import FAR, MIDDLE, SIDE, SPAN, Design, far_end, near_end, round_hole, tapered, vaulted
from house.fittings import mark, spot
from house.handwork import DICE, FACING, ORIGIN, Lamp, Stage, Work, about, circle, dim, mix, spread
from house.set_pieces import BRASS, CHALK, IRON, TEAL, alcove, arch_line, courses, light_shaft, pierced, surround, ware
from studio import Point

FIRED = ((0.3, 0.09, 0.06), (0.22, 0.07, 0.055), (0.37, 0.14, 0.08), (0.13, 0.055, 0.055))
FIREBRICK, ASH = ((0.66, 0.46, 0.25), (0.55, 0.35, 0.2)), ((0.36, 0.26, 0.21), (0.29, 0.21, 0.18), (0.42, 0.3, 0.22))
FIRE, WHEEL, CROWN = "#ff8438", 4.55, 8.4


def dial_floor(stage: Stage) -> None:
    """Its bricks lie in rings about the eye, and twelve brass marks make a dial of it."""
    with stage.at((-0.3, -0.4, 0)):
        stage.clay.oval((0.7, 0.7), (0, 0, -0.005), ASH[0])
        for ring, radius in enumerate(spread(0.85, 6.35, 12)):
            count = max(round(radius * 7.5), 16)
            for i in range(count):
                turn = (i + ring / 2) * math.tau / count
                if abs(radius * math.cos(turn) - 0.3) > 4.1 or abs(radius * math.sin(turn) - 0.4) > 4.8:
                    continue
                with stage.clay.bent(functools.partial(curved, radius, turn)):
                    stage.clay.pad(
                        (0.5, radius * math.tau / count, 0.02),
                        ORIGIN,
                        DICE.choice(FIREBRICK if ring in (0, 4) else ASH),
                    )
        for i, (cos, sin) in enumerate(circle(12)):
            stage.clay.oval((0.22, 0.07 if i % 3 else 0.13), (2.85 * cos, 2.85 * sin, 0.004), SOOT, (0, 0, i * 30), 4)
    stage.clay.panel((-SPAN, SPAN), (-SIDE, SIDE), -0.022, dim(ASH[1], 0.5))


def curved(radius: float, turn: float, at: Point) -> Point:
    """Bends a brick round the origin, into its place in a ring."""
    out, along = radius + at[0], turn + at[1] / radius
    return (out * math.cos(along), out * math.sin(along), at[2])


def fire_mouth(stage: Stage, mouth: Point) -> None:
    x, radius, sill, spring = mouth
    surround(stage.clay, mouth, 0.27, FIREBRICK)
    alcove(stage.clay, mouth, 0.6, FIRED[3])
    outline = [(a - x, b - sill - 0.1) for a, b in arch_line(mouth)]
    stage.glow.patch(
        outline, (x, sill + 0.1, -0.55), lambda at: mix((0.9, 0.25, 0.03), (0.16, 0.012, 0.004), at.length * 1.3)
    )
    for across in spread(-0.42, 0.42, 5):
        high = 0.85 - abs(across) + about(0.12)
        tongue = ((0.13, 0), (0.15, high * 0.25), (0.06, high * 0.65), (0, high))
        stage.glow.turn(
            tongue,
            (x + across, sill, -0.36),
            lambda at: mix((1, 0.66, 0.18), (1, 0.2, 0.02), at.y * 1.7),
            5,
            (0, 0, about(9)),
        )
        stage.fine.cord([(x + across, sill, -0.06), (x + across, spring + radius, -0.06)], 0.022, IRON)
    stage.lamps.append(Lamp((x, sill + 0.55, 0.3), 8e4, FIRE, 0.15))


def fire_wall(stage: Stage) -> None:
    """Pots are being fired in the niches over its three mouths."""
    mouths = [(x, 0.6, 0.24, 0.85) for x in (-2.7, 0, 2.7)]
    niches = [(x, 0.5, 2.35, 3.1) for x in (-1.35, 1.35)]
    courses(stage.clay, pierced(SIDE, mouths), (0, 2), (0.62, 0.28, 0.04), FIRED)
    courses(stage.clay, pierced(SIDE, niches), (2, 4.7), (0.62, 0.3, 0.04), FIRED)
    stage.clay.box((8.6, 0.13, 0.06), (0, 2.05, 0), IRON)
    for mouth in mouths:
        fire_mouth(stage, mouth)
    for niche in niches:
        surround(stage.clay, niche, 0.24, FIREBRICK)
        alcove(stage.clay, niche, 0.6, FIRED[1])
        stage.glow.patch(
            [(a - niche[0], b - 2.5) for a, b in arch_line(niche)],
            (niche[0], 2.5, -0.57),
            lambda at: mix((0.6, 0.13, 0.02), (0.1, 0.008, 0.003), at.length * 1.2),
        )
        ware(stage.clay, "jug" if niche[0] < 0 else "bottle", (niche[0], 2.35, -0.26), 0.75, FIREBRICK[0])
    for x in (-3, 0, 3):
        wall_clock(stage.clay, (x, 3.15, 0), 0.4 if x else 0.32)


def wall_clock(lump: Work, at: Point, radius: float) -> None:
    """No two agree."""
    with lump.at(at, scale=radius):
        lump.hoop((1, 0.12), (0, 0, 0.06), DICE.choice((BRASS, TEAL)), FACING, 14)
        lump.oval((1, 1), (0, 0, 0.08), CHALK, sides=14)
        for i, (cos, sin) in enumerate(circle(12)):
            lump.oval((0.1, 0.04), (0.76 * cos, 0.76 * sin, 0.095), SOOT, (0, 0, i * 30), 4)
        for length in (0.45, 0.68):
            lump.patch(
                ((-0.06, -0.1), (0.06, -0.1), (0, length)), (0, 0, 0.1 + length * 0.02), SOOT, (0, 0, about(180))
            )


def clock_window(stage: Stage) -> None:
    courses(stage.clay, tapered(round_hole(WHEEL, 1.8), CROWN, 1.6), (0, CROWN), (0.72, 0.33, 0.04), FIRED)
    for i, (cos, sin) in enumerate(circle(24)):
        at = (1.85 * cos, WHEEL + 1.85 * sin, 0.06 + 0.004 * (i % 2))
        stage.clay.pad((0.5, 0.54, 0.06), at, FIREBRICK[i % 2], (0, 0, i * 15))
        if i % 2 == 0:
            stage.clay.oval((0.18, 0.07), (at[0], at[1], 0.07), SOOT, (0, 0, i * 15), 4)
    stage.glow.oval(
        (3, 3), (0, WHEEL, -0.7), lambda at: mix((1, 0.5, 0.1), (0.25, 0.015, 0.004), at.length / 3), sides=16
    )
    stage.lamps.append(Lamp((0, WHEEL, 1), 1.4e5, FIRE, 0.5))
    for side in (-1, 1):
        for x, y, radius in ((2.5, 1.5, 0.5), (1.55, 1.95, 0.28), (2.95, 2.6, 0.3)):
            wall_clock(stage.clay, (side * x, y + about(0.15), 0), radius)


def wicket(stage: Stage) -> None:
    """The way in has been bricked up, as a kiln's is, but for a spyhole."""
    arch = (0, 1, -0.01, 2)
    courses(stage.clay, tapered(pierced(SPAN, [arch]), CROWN, 1.6), (0, CROWN), (0.85, 0.38, 0.04), FIRED)
    surround(stage.clay, arch, 0.36, FIREBRICK)
    with stage.at((0, 0, -0.06)):
        courses(stage.clay, pierced(1.1), (0, 3.1), (0.5, 0.26, 0.06), [dim(CHALK, 0.6), *FIREBRICK])
    stage.glow.pad((0.4, 0.22, 0.01), (0.1, 1.68, -0.04), (0.35, 0.55, 0.9))
    stage.lamps.append(Lamp((0, 2.4, 1.2), 5e4, "#a0bcff", 0.3))
    for x, y, radius in ((-2.3, 2.2, 0.55), (2.3, 2.5, 0.45), (0, 4.3, 0.65)):
        wall_clock(stage.clay, (x, y, 0), radius)


def kiln(stage: Stage) -> None:
    with vaulted(stage.clay, 2.4, 1.6):
        courses(stage.clay, pierced(4.4), (-6, 6), (0.95, 0.5, 0.04), FIRED)
        for x in (-2.7, 0, 2.7):
            for y in spread(-5.6, 5.6, 16):
                stage.clay.pad((0.3, 0.75, 0.14), (x, y, 0.14), IRON, joint=1)
    stage.glow.oval((0.4, 0.4), (0, 7.95, -1.5), (0.4, 0.6, 1), FACING)
    stage.clay.turn(((0.4, 8.4), (0.4, 7.8), (0.55, 7.8), (0.6, 8.4)), (0, 0, -1.5), FIREBRICK[0], 12)
    stage.lamps.append(Lamp((0, 7.7, -1.5), 2.6e6, "#a8c4ff", target=(-0.3, 0, -1.4), cone=44))
    stage.lamps.append(Lamp((0, 5.6, 1), 1.1e5, "#7f9cff", 0.5))
    light_shaft(stage.shaft, (0, 7.9, -1.5), (-0.25, 1.8, -1.4), (0.4, 1.6), (0.03, 0.05, 0.1))
    with far_end(stage):
        clock_window(stage)
    with near_end(stage):
        wicket(stage)


def gear(name: str, at: Point, teeth: int, way: int) -> None:
    """It is dark against the fire, and turns back and forth."""
    lump, radius = Work("sky", True), teeth * 0.062
    colour = (0.035, 0.012, 0.006)
    lump.turn(((radius, 0), (radius - 0.15, 0)), ORIGIN, colour, teeth * 2, FACING)
    lump.oval((0.18, 0.18), ORIGIN, colour)
    for i in range(teeth):
        with lump.at(ORIGIN, (0, 0, i * 360 / teeth)):
            lump.grid(
                [[(-half, y, 0), (half, y, 0)] for half, y in ((0.11, radius - 0.03), (0.06, radius + 0.15))], colour
            )
    for i in range(5):
        with lump.at(ORIGIN, (0, 0, i * 72)):
            lump.panel((-0.05, 0.05), (0, radius - 0.1), 0, colour)
    mark(lump.finish(name, at), Swaying=f"turn: (0, 0, {way * 9 / teeth:.3f}), seconds: 9", Opacity="Air")


def kiln_life(x: float) -> None:
    for i, (across, up, teeth, way) in enumerate(
        ((-0.45, 0.3, 15, 1), (0.95, -0.55, 9, -1), (1.05, 1.2, 10, -1), (-1, -1.2, 8, -1))
    ):
        gear(f"wheel {i}", (x + across, WHEEL + up, FAR - 0.2 - 0.03 * i), teeth, way)
    spot("sparks", (x, 2.4, MIDDLE), Dust="half_size: (2.6, 2, 3.4), count: 40")


KILN = Design(dial_floor, fire_wall, kiln, IRON, "#ffd0a0", (0.2, 3.2, 2), 1.2e5, kiln_life, (0.03, 0.025, 0.05))

"""The night round the yard: a graded sky, the moon, stars, clouds and hills. It is painted, and not lit."""

import math

from mathutils import Vector, noise

from house.fittings import mark
from house.handwork import DICE, ORIGIN, Work, about, circle, mix, spread
from studio import Point

RADIUS, MIDDLE = 90, Vector((0, 0, -7))
MOON = Vector((0.12, 0.42, -0.9)).normalized()
HORIZON, ZENITH, HALO = (0.13, 0.33, 0.6), (0.012, 0.03, 0.17), (0.36, 0.55, 0.85)


def bearing(turn: float, rise: float) -> Vector:
    return Vector((math.cos(rise) * math.sin(turn), math.sin(rise), -math.cos(rise) * math.cos(turn)))


def dome(lump: Work) -> None:
    """Its rings are centred on the moon, so that the halo is round."""
    rings = [0, 0.09, 0.14, 0.2, *spread(0.3, math.pi, 17)]
    with lump.towards(ORIGIN, MOON):
        rows = [
            [(math.sin(ring) * cos, math.sin(ring) * sin, math.cos(ring)) for cos, sin in [*circle(28), (1, 0)]]
            for ring in rings
        ]
        lump.grid(rows, ZENITH)
    for vertex in lump.shape.verts:
        night = mix(ZENITH, HORIZON, (1 - max(vertex.co.y, 0)) ** 3.2)
        vertex[lump.colours] = (*mix(night, HALO, math.exp(-7 * vertex.co.angle(MOON)) * 1.3), 1)
        vertex.co *= RADIUS


def clouds(lump: Work) -> None:
    for turn, rise in ((-0.7, 0.33), (-0.22, 0.52), (0.5, 0.4), (1.5, 0.5), (2.3, 0.62), (-2.4, 0.55), (-1.4, 0.42)):
        way = bearing(turn, rise)
        with lump.at(way * 75, (math.degrees(rise), -math.degrees(turn), 0)):
            for i, x in enumerate(spread(-8, 8, 6)):
                size = 3.9 - abs(x) * 0.27 + about(0.4)
                outline = [(size * 1.25 * cos, max(size * sin, -size * 0.35)) for cos, sin in circle(14)]
                lump.patch(
                    outline,
                    (x, size * 0.35, i % 2 + i * 0.1),
                    lambda point: mix((0.07, 0.15, 0.38), (0.33, 0.48, 0.78), 0.25 + point.y / 4.5),
                )


def hills(lump: Work, reach: float, height: float, top: Point, foot: Point) -> None:
    """Adds a ridge all round, with mist at its foot and trees along it."""
    ridge = [
        (reach * cos, height * (1 + 0.8 * noise.noise(Vector((cos * 2.2, sin * 2.2, reach)))), reach * sin)
        for cos, sin in [*circle(60), (1, 0)]
    ]
    lump.grid([[(x, -1, z) for x, _, z in ridge], ridge], lambda point: top if point.y > 0 else foot)
    for x, y, z in DICE.sample(ridge, 22):
        size = reach * DICE.uniform(0.016, 0.03)
        lump.oval(
            (size, size * 1.2), (x * 0.98, y + size * 0.4, z * 0.98), top, (0, math.degrees(math.atan2(-x, -z)), 0), 8
        )


def night() -> None:
    sky, lights = Work("sky", True), Work("glow", True)
    dome(sky)
    clouds(sky)
    hills(sky, 70, 10, (0.04, 0.12, 0.3), (0.12, 0.28, 0.5))
    hills(sky, 45, 4.4, (0.015, 0.07, 0.14), (0.05, 0.15, 0.26))
    sky.turn(((46, -0.15), (0, -0.15)), ORIGIN, (0.025, 0.09, 0.09), 12)
    with lights.towards(MOON * 84, -MOON):
        lights.oval((6.4, 6.4), ORIGIN, (0.8, 0.8, 0.68), sides=28)
        for x, y, size in ((-2, 2, 1.5), (2.4, 0.4, 1), (-0.4, -3, 1.2), (2, 3.6, 0.6), (-4, -1, 0.6)):
            lights.oval((size, size * 0.9), (x, y, 0.3), (0.46, 0.5, 0.52))
    for _ in range(130):
        way, size = bearing(about(math.pi), math.asin(DICE.uniform(0.22, 1))), 0.2 + 0.5 * DICE.random() ** 3
        if way.angle(MOON) > 0.2:
            with lights.towards(way * 86, -way, about(0.4)):
                lights.star((size, size * 0.35), 4, ORIGIN, (0.7, 0.7, 0.55))
    mark(sky.finish("sky", MIDDLE), Opacity="Air")
    mark(lights.finish("stars", MIDDLE), Opacity="Air")

"""The yard: a scarecrow, a lane of fences, and a goose with a table of windfalls. `models/make house/yard`."""

import bpy

from clay import node
from house import lightmaps
from house.fittings import light, save, spot
from house.handwork import Firing, Stage, barrier
from house.set_pieces import MOONLIGHT
from house.shrink import shrink
from house.yard_courts import CRATES, CROW_LAMP, GATE, GOOSE_LAMP, TABLE_LAMP, goose_corner, lane, walled_garden
from house.yard_folk import goose, tatters
from house.yard_lane import gate, obstacles
from house.yard_plants import tree
from house.yard_sky import night
from house.yard_table import windfalls
from studio import begin

# Each is an X, a Z and a scale.
TREES = (
    (4.4, 9.3, 0.95),
    (-7.2, 10, 1.15),
    (-4.4, 2.4, 1),
    (4.6, -1.8, 1.1),
    (-4.6, -6.5, 1.15),
    (4.5, -11, 1),
    (-4.6, -15.8, 1),
    (2.9, -26.9, 1),
    (-4.5, -30.2, 1.25),
)
SKY, MOON_LUX = (0.09, 0.19, 0.52), 3000
# Nobody can climb over the garden's bounds, which are so many metres high.
BOUNDS = 9


def bounds() -> None:
    barrier("lawn", (26, 0.4, 50), (0, -0.2, -8))
    barrier("house", (13, BOUNDS, 0.6), (0, BOUNDS / 2, 15.5))
    barrier("far hedge", (13, BOUNDS, 1), (0, BOUNDS / 2, -28.5))
    for side in (-1, 1):
        barrier(f"lane hedge {side}", (4, BOUNDS, 26.3), (side * 4.4, BOUNDS / 2, -6.45))
        barrier(f"court hedge {side}", (1, BOUNDS, 45), (side * 5.9, BOUNDS / 2, -6.5))


def orchard(firings: list[Firing]) -> None:
    mesh = tree()
    for i, (x, z, scale) in enumerate(TREES):
        made = node(f"tree {i}", mesh, (x, 0, z), (0, i * 83, 0))
        made.scale = (scale,) * 3
        firings[(z < GATE) + (z < CRATES)].take(made, 0.4)
    for i in (0, 7):
        barrier(f"trunk {i}", (0.45, 3, 0.45), (TREES[i][0], 1.5, TREES[i][1]))


def live_lights() -> None:
    """These light only the figures and what moves. Their twins on the stages are baked."""
    unbaked = f", {lightmaps.ONLY_BAKED}"
    moon = f'illuminance: {MOON_LUX * 0.5}, color: "{MOONLIGHT}"{unbaked}'
    spot("moon", (0, 9, 0), (-52, 145, 0), DirectionalLight=moon, StrayLight='colour: "#a8bcff", brightness: 230')
    for name, (x, y, z), lumens, reach in (
        ("Tatters light", CROW_LAMP, 1.8e5, 7),
        ("Goose light", GOOSE_LAMP, 2.2e5, 4),
        ("table light", TABLE_LAMP, 9e4, 4),
    ):
        spot(name, (x, y - 0.22, z), PointLight=light(lumens, reach, "#ffd29c", name == "table light") + unbaked)


def bake(firings: list[Firing], moving: list[bpy.types.Object]) -> None:
    """Each part has an atlas, which is lit by the moon and by the lamps in and near that part."""
    moon = lightmaps.sun((-0.353, -0.788, 0.504), MOON_LUX, MOONLIGHT, 3)
    lamps = [lamp for firing in firings for lamp in firing.lamps]
    shadowless = moving + [thing for firing in firings for thing in firing.shadowless]
    parts = (("house", 99, GATE), ("lane", GATE, CRATES), ("goose", CRATES, -99))
    for firing, (name, near, far) in zip(firings, parts, strict=True):
        lights = [moon, *(lamp.light() for lamp in lamps if far - 4 < lamp.at[2] < near + 4)]
        lightmaps.bake(
            f"yard-{name}.jpg",
            firing.densities,
            lights,
            without=shadowless,
            world=SKY,
            ambient=(0.025, 0.045, 0.12),
            bounce=1.1,
        )


def main() -> None:
    begin()
    firings = [Firing(16), Firing(16), Firing(16)]
    for firing, build in zip(firings, (walled_garden, lane, goose_corner), strict=True):
        stage = Stage()
        build(stage)
        firing.finish(stage, build.__name__.replace("_", " "))
    obstacles(firings[1], firings[2])
    orchard(firings)
    bounds()
    night()
    tatters()
    goose()
    windfalls()
    live_lights()
    bake(firings, [gate()])
    spot("start", (0, 0, 13))
    save()
    shrink()


main()

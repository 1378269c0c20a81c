"""Dresses and lights the hall as the potter left it.

The way from the start to the porter, and from there to each door, is kept clear. The title's menu covers the left of
the first view, so the wheel and the moonlight are on the right.
"""

from clay import MOSS, TERRACOTTA
from house import furniture, wares
from house.fittings import pot
from house.furniture import LEATHER, TEAL
from house.joinery import FACING_UP, bricks, curtain, door_frame, door_leaf, moonbeam, moonlight, plaster, rug, window
from house.stage import (
    BISCUIT,
    CELADON,
    COBALT,
    CREAM,
    GLAZES,
    GREENWARE,
    HONEY,
    IRON,
    LINEN,
    OAK,
    OXBLOOD,
    WALNUT,
    Stage,
    chance,
    mixed,
    steps,
    varied,
)

BEAMS = (-3.35, -0.45, 2.1)
MOONWAY = (-1, -0.72, 0.22)


def wainscot(stage: Stage, left: float, right: float) -> None:
    """Three rows of her own tiles, under a rail."""
    count = round((right - left) / 0.26)
    wide = (right - left) / count
    for column in range(count):
        for row in range(3):
            colour = varied(mixed((0.04, 0.16, 0.3), (0.08, 0.32, 0.36), chance.random()))
            if chance.random() < 0.1:
                colour = CREAM
            stage.glaze.pat((wide, 0.26, 0.016), (left + (column + 0.5) * wide, 0.13 + 0.26 * row, 0.008), colour)
    stage.clay.plank((right - left, 0.06, 0.07), ((left + right) / 2, 0.81, 0.02), WALNUT)


def door_wall(stage: Stage) -> None:
    """Fills the piers between the chapters' doors."""
    for left, right in ((-5, -3.94), (-2.66, -1.74), (-0.46, 0.46), (1.74, 2.66), (3.94, 5)):
        wainscot(stage, left, right)
    for side in (-1, 1):
        wares.shelf(stage, 0.8, (side * 2.2, 1.45, 0), 0.26)
        wares.jug(stage.glaze, (side * 2.2 - 0.2, 1.45, 0.14), 0.36, GLAZES[side + 2])
        wares.candle(stage, (side * 2.2 + 0.17, 1.45, 0.19), 13000)
        wares.plate(stage.glaze, (side * 2.2, 2.45, 0.01), 0.24, GLAZES[side + 1], 90)
        pot(stage.glaze, (side * 4.45, 0, 0.5), 1.05, CELADON if side > 0 else OXBLOOD, "jar", 16)
        stage.solid((0.7, 1, 0.7), (side * 4.45, 0, 0.5))
        pot(stage.clay, (side * 2.2, 0, 0.24), 0.62, BISCUIT, "vase")
        bricks(stage.walls, 1, 0.8, (side * 4.4, 1.9 + side * 0.3, 0), True)
    bricks(stage.walls, 1.1, 0.5, (-2.1, 2.85, 0), True)
    with stage.at((0, 2.75, 0)):
        furniture.clock(stage)


def window_wall(stage: Stage) -> None:
    """The glazing side of the room. Along this wall, x is the room's z."""
    plaster(stage, 8, 3.6, [(-2.8, 1.2, -1, 2.9)])
    wainscot(stage, -3.9, 4)
    with stage.at((-1.9, 2.05, 0)):
        window(stage, 1.8, 1.7, (3, 3), (-0.35, 0.42))
        stage.panel((0, 0, 0.25), (0, -0.1, 2), 70000, side=1.4)
    furniture.plant(stage, (-1.3, 1.24, 0.08), 0.5)
    pot(stage.glaze, (-2.45, 1.24, 0.08), 0.36, COBALT, "bottle")
    with stage.at((-1.75, 0, 0.42)):
        wares.bench(stage, (1.9, 0.84, 0.66))
        wares.ware_board(stage, 1.2, (-0.25, 0.84, 0.1), 5, "beaker", 0.17, CREAM)
        wares.jug(stage.glaze, (0.65, 0.84, 0.05), 0.36, HONEY)
        for x, colour in ((-0.5, COBALT), (0.3, CELADON)):
            wares.bucket(stage, (x, 0.22, 0.05), 0.3, colour)
    for y, count in ((1.55, 5), (2.15, 6)):
        wares.shelf(stage, 2.1, (0.82, y, 0))
        wares.glazed_row(stage, 2, (0.82, y, 0.17), count, 0.42)
    with stage.at((0.82, 0, 0.42)):
        wares.bench(stage, (2, 0.84, 0.66), OAK)
        wares.brushes(stage, (-0.75, 0.84, -0.05))
        for i, colour in enumerate((COBALT, OXBLOOD, CELADON)):
            pot(stage.clay, (-0.4 + 0.26 * i, 0.84, 0.12 - 0.1 * (i % 2)), 0.11, BISCUIT, "bowl", 9)
            stage.glaze.lathe(((0.09, 0.085), (0, 0.085)), (-0.4 + 0.26 * i, 0.84, 0.12 - 0.1 * (i % 2)), colour, 9)
        half_dipped = ((0.08, 0), (0.15, 0.1), (0.17, 0.2), (0.165, 0.22), (0.08, 0.36), (0.1, 0.42), (0, 0.3))
        stage.glaze.lathe(half_dipped, (0.6, 0.84, 0.05), lambda it: COBALT if it.y > 0.21 else BISCUIT, 12)
        wares.ware_board(stage, 1.5, (0, 0.22, 0.1), 4, "jar", 0.3, BISCUIT)
    with stage.at((0.82, 2.62, 1)):
        wares.pendant(stage, 1, HONEY, 110000, 150)
    with stage.at((3.05, 1.75, 0)):
        wares.test_tiles(stage, 8, 4)
    for x, z, height, lean in ((2.6, 0.4, 0.85, 4), (3.35, 0.45, 0.95, -5), (3, 0.95, 0.66, 10)):
        wares.sack(stage, (x, 0, z), height, 0, lean)
    stage.solid((1.4, 0.8, 1.1), (3, 0, 0.6))


def hearth_wall(stage: Stage) -> None:
    """The drying side of the room. Along this wall, x is the room's -z."""
    plaster(stage, 8, 3.6)
    wainscot(stage, -4, -1.8)
    wainscot(stage, 0.15, 3.9)
    with stage.at((-0.82, 0, 0)):
        furniture.hearth(stage)
    with stage.at((1.85, 0, 0.03)):
        wares.drying_rack(stage, 1.9)
    with stage.at((-0.9, 0, 1.6), 86):
        rug(stage, (1, 1.7), TEAL, OXBLOOD, LINEN)
    with stage.at((-0.7, 0.02, 1.35), -35):
        furniture.cat(stage)
    with stage.at((-1.9, 0, 1.35), 105):
        furniture.chair(stage, OXBLOOD)


def front_wall(stage: Stage) -> None:
    """The door that the player came in by. Along this wall, x is the room's -x."""
    plaster(stage, 10, 3.6, [(-0.7, 2.45, 0.7, 2.95), (-3.5, 1.3, -2.4, 2.6), (2.4, 1.3, 3.5, 2.6)])
    door_frame(stage, 1.3, 2.2)
    with stage.at((-0.65, 0, 0.02)):
        door_leaf(stage.clay, (0.42, 0.07, 0.05), 1.3, 2.19)
    with stage.at((0, 2.7, 0)):
        window(stage, 1.4, 0.5, (4, 1))
    stage.floor.pat((1.2, 0.7, 0.02), (0, 0, 0.5), wares.HESSIAN, FACING_UP)
    for side in (-1, 1):
        wainscot(stage, *sorted((side * 0.8, side * 5)))
        with stage.at((side * 2.95, 1.95, 0)):
            window(stage, 1.1, 1.3, (2, 2))
            stage.clay.rod((-0.85, 0.8, 0.14), (0.85, 0.8, 0.14), 0.018, IRON)
            for edge in (-1, 1):
                curtain(stage, (edge * 0.8, 0.8, 0.14), -edge * 0.5, 1.55, (0.62, 0.36, 0.1))
    furniture.plant(stage, (2.95, 1.34, 0.08), 0.42)
    stage.clay.plank((1.05, 0.1, 0.04), (1.5, 1.85, 0.02), OAK)
    furniture.coat(stage, (1.2, 1.85, 0.04), 1.15, MOSS)
    furniture.coat(stage, (1.6, 1.85, 0.04), 0.95, LINEN)
    furniture.hat(stage.clay, (1.9, 1.95, 0.07), (80, 0, 0))
    for x, scale, colour in ((1.25, 1.1, MOSS), (1.7, 0.65, OXBLOOD)):
        with stage.at((x, 0, 0.22), 10, scale=scale):
            furniture.boots(stage, colour)
    furniture.suitcase(stage.clay, (0.7, 0.24, 0.44), (-1.35, 0, 0.36), LEATHER, 12)
    furniture.suitcase(stage.clay, (0.5, 0.18, 0.34), (-1.35, 0.24, 0.34), TEAL, -8)
    stage.solid((0.7, 0.45, 0.5), (-1.35, 0, 0.33))
    furniture.picture(stage, (0.42, 0.32), (-1.62, 1.5, 0), 3)
    stage.clay.roll([(-1.1, 2.1, 0), (-1.1, 2.42, 0.14), (-1.1, 2.34, 0.4)], (0.014, 0.014), IRON, 5, 5)
    with stage.at((-1.1, 2.1, 0.4)):
        wares.lantern(stage, 50000)
    with stage.at((-2.95, 0, 0.3)):
        wares.bench(stage, (1.4, 0.5, 0.44), OAK)
        for x, count in ((-0.4, 4), (0.05, 2)):
            for i in range(count):
                pot(stage.clay, (x, 0.5 + 0.07 * i, 0), 0.26, varied(TERRACOTTA), "planter", 10, (0, 0, i * 2))
    bricks(stage.walls, 1.2, 0.7, (1.6, 2.5, 0), True)
    bricks(stage.walls, 0.9, 0.9, (-4.3, 2, 0), True)


def overhead(stage: Stage) -> None:
    """What hangs from the beams: mugs, herbs, a board of pots and a string of flags."""
    for i, x in enumerate(steps(-3.2, -1.7, 4)):
        stage.clay.rod((x, 3.2, BEAMS[1]), (x, 3.02, BEAMS[1]), 0.006, IRON, 4)
        with stage.at((x, 2.9, BEAMS[1]), 0, 0, 65):
            wares.jug(stage.glaze, (0.02, -0.09, 0), 0.18, GLAZES[i], "beaker")
    for x, z in ((3.2, BEAMS[1]), (3.55, BEAMS[1]), (-3.6, BEAMS[2]), (-3.2, BEAMS[2]), (-2.85, BEAMS[2])):
        furniture.herbs(stage, (x, 3.2, z))
    wares.ware_board(stage, 2, (1.9, 2.62, BEAMS[2]), 5, "jar", 0.3, GREENWARE)
    for x in (1.05, 2.75):
        for z in (-0.15, 0.15):
            stage.clay.rod((x, 2.62, BEAMS[2] + z), (x, 3.25, BEAMS[2]), 0.01, LINEN, 4)


def middle(stage: Stage) -> None:
    """The wheel, the wedging table and the rug, and the lamps that hang over the floor."""
    with stage.at((1.95, 0, 0.05), -22):
        wares.kick_wheel(stage)
        stage.moving[stage.put("wheel head", wares.wheel_head(), (0, 0.88, 0))] = 70
        wares.bucket(stage, (1, 0, 0.25), 0.36, wares.WET_CLAY)
    with stage.at((1.8, 2.3, 0.2)):
        wares.pendant(stage, 1.3, CELADON, 250000, 105)
    with stage.at((-2.45, 0, -0.55), 14):
        wares.wedging_table(stage)
        wares.sack(stage, (-1.15, 0, -0.05), 0.7, 0, -6)
    with stage.at((-2.4, 2.35, -0.75)):
        wares.pendant(stage, 1.25, OXBLOOD, 170000, 125)
    with stage.at((-0.9, 2.65, 2.9)):
        wares.pendant(stage, 0.95, COBALT, 260000, 140)
    with stage.at((3.7, 2.55, 3.05)):
        wares.pendant(stage, 1.05, CREAM, 150000, 150)
    with stage.at((0, 0, -0.1), 1.5):
        rug(stage, (1.3, 4.2), (0.3, 0.05, 0.04), TEAL, (0.62, 0.48, 0.28))


def dress(stage: Stage, entrance: Stage) -> None:
    """The entrance has meshes of its own, which are not drawn while the player faces the doors."""
    with stage.at((0, 0, -3.9)):
        door_wall(stage)
    with stage.at((5, 0, 0), -90):
        window_wall(stage)
    with stage.at((-5, 0, 0), 90):
        hearth_wall(stage)
    with entrance.at((0, 0, 4), 180):
        front_wall(entrance)
    with entrance.at((-4.97, 0, 3.08), 90):
        furniture.dresser(entrance)
    overhead(stage)
    middle(stage)
    stage.spot((0.4, 2.9, -1.3), (0, 1.05, -3.2), 240000, degrees=52)
    stage.spot((-2.6, 2.9, -1.6), (-5, 1.2, -1.9), 110000, degrees=80)
    stage.panel((0, 1.9, 3.3), (0, 2.1, -4), 230000, side=2.4)
    stage.panel((0, 2.2, -1.2), (0, 1.9, 4), 110000, side=1.5)
    moonlight(stage, (5, 2.05, -1.9), MOONWAY, 1.25, 10000)
    moonbeam(stage, (5, 2.1, -1.9), MOONWAY, 0.95)

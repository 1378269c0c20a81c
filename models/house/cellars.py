"""Three storeys of maze, each with a key to the stairs, and the kiln at the bottom: `models/make house/cellars`.

Things carry both kinds of property: the lower-case ones that `setpiece audit` and the automap read, and components.
"""

import math
import random

import bpy

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, Lump, node
from house.fittings import FLAME, block, lantern, light, mark, pot, save, spot, tiles
from studio import Point, begin

Cell = tuple[int, int]
CELLS, SIDE, STOREY = 6, 3.2, 3.6
KEYS = (("ochre", OCHRE), ("slate", (0.25, 0.45, 0.7)), ("bone", BONE))
WALLS = ((0.36, 0.2, 0.13), (0.2, 0.24, 0.28), (0.36, 0.32, 0.25))
# Where each storey is entered, and where its locked door is; and the way out of the maze from there.
WAYS = (((0, 5), (1, 0), -1), ((4, 0), (1, 5), 1), ((4, 5), (2, 0), -1))
NOTES = (
    "I made one thing that I should not have, and it would not sit still for the kiln. "
    "It hates a flare. I have marked the key on your map.",
    "It sees only where its lamp shines. Let the light pass, then go. It is not cruel. It only wants to be finished.",
    "Nearly there. Put the horse in, and the ember under him. You need not stay to watch. But I hope that you will.",
)
DICE = random.Random(11)


def middle(cell: tuple[float, float], storey: int, up: float = 0) -> Point:
    return ((cell[0] + 0.5) * SIDE, up - storey * STOREY, (cell[1] + 0.5) * SIDE)


def around(cell: Cell) -> list[Cell]:
    steps = ((cell[0] + i, cell[1] + j) for i, j in ((1, 0), (0, 1), (-1, 0), (0, -1)))
    return [own for own in steps if 0 <= min(own) and max(own) < CELLS]


def maze(start: Cell) -> set[frozenset[Cell]]:
    """The pairs of cells with no wall between them. A few loops leave room to dodge."""
    ways: set[frozenset[Cell]] = set()
    trail, seen = [start], {start}
    while trail:
        fresh = [own for own in around(trail[-1]) if own not in seen]
        if fresh:
            trail.append(DICE.choice(fresh))
            ways.add(frozenset(trail[-2:]))
            seen.add(trail[-1])
        else:
            trail.pop()
    return ways | {frozenset((cell, DICE.choice(around(cell)))) for cell in DICE.sample(sorted(seen), 11)}


def by_distance(start: Cell, ways: set[frozenset[Cell]]) -> list[Cell]:
    order = [start]
    for cell in order:
        order += [own for own in around(cell) if frozenset((cell, own)) in ways and own not in order]
    return order


def masonry(colour: Point) -> bpy.types.Mesh:
    lump = Lump()
    lump.slab((SIDE + 0.3, STOREY - 0.3, 0.3), (0, STOREY / 2 - 0.15, 0), colour)
    for x, y in ((-1, 0.6), (0.4, 1.1), (1.1, 2.2), (-0.5, 1.9), (-1.1, 2.8)):
        lump.slab((0.6, 0.28, 0.37), (x, y, 0), [channel * 1.35 for channel in colour])
    return lump.mesh("wall")


def wall(mesh: bpy.types.Mesh, a: Cell, b: Cell, storey: int) -> None:
    at = middle(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), storey)
    mark(node(f"wall {storey} {a} {b}", mesh, at, (0, 90 * (a[0] != b[0]) + DICE.choice((0, 180)), 0)), Solid="Box")


def things(storey: int, order: list[Cell]) -> None:
    (entry, door, way), (name, colour) = WAYS[storey], KEYS[storey]
    far = next(cell for cell in reversed(order) if math.dist(cell, door) > 2.5)
    key, gate, desk, note = Lump("glow"), Lump(), Lump(), Lump()
    key.roll(
        [(0.09 * math.cos(i * math.tau / 10), 0.14 + 0.09 * math.sin(i * math.tau / 10), 0) for i in range(11)],
        (0.022, 0.022),
        colour,
        14,
    )
    key.roll([(0, 0.05, 0), (0, -0.22, 0)], (0.022, 0.022), colour, 1)
    key.slab((0.1, 0.09, 0.03), (0.05, -0.16, 0), colour)
    made = mark(
        key.finish(f"{name} key", middle(far, storey, 1)),
        setpiece="key",
        key=name,
        Pickup=f'item: "{name}"',
        Spinning="",
    )
    mark(spot(f"{name} glint", middle(far, storey, 1.4), PointLight=light(1.5e4, 3.5)), made)
    for i in range(9):
        gate.slab((0.12, STOREY - 0.4, 0.1), (i * 0.36 - 1.44, STOREY / 2 - 0.2, 0), UMBER)
    gate.slab((SIDE, 0.3, 0.14), (0, 1.3, 0), colour)
    gate.ball((0.26, 0.26, 0.1), (0, 1.3, 0), colour)
    gate.ball((0.06, 0.12, 0.11), (0, 1.3, 0), SOOT, detail=6)
    sinks = {"move": "0, -3.25, 0", "wait": -1, "Gate": f'key: "{name}", travel: (0, -3.25, 0)'}
    mark(
        gate.finish(f"{name} gate", middle((door[0], door[1] + way / 2), storey)),
        None,
        setpiece="door",
        key=name,
        Solid="Box",
        **sinks,
    )
    x, y, z = middle(entry, storey)
    x, z = x + 1.05, z + (-1.05 if entry[1] else 1.05)
    pot(desk, (0, 0, 0), 0.95, MOSS)
    mark(desk.finish(f"stand {storey}", (x, y, z)), Solid="Hull")
    note.slab((0.26, 0.34, 0.02), (0, 0, 0), BONE)
    for line in range(5):
        note.slab((0.18 - 0.05 * (line == 4), 0.012, 0.024), (0, 0.11 - 0.055 * line, 0), UMBER)
    words = f'title: "A note, scratched in clay", text: "{NOTES[storey]}"'
    placed = note.finish(f"note {storey}", (x, y + 1.1, z), (-25, -30 if entry[1] else 210, 0))
    mark(placed, setpiece="note", reveals=f"{name} key", Inspectable=words, Interactable='prompt: "Read"')
    for i, cell in enumerate((order[1], order[14], order[24])):
        flare = Lump("glow")
        flare.roll(
            [(0, -0.14, 0), (0.08, 0.14, 0)], (0.028, 0.028), lambda at: BONE if at.y > 0.07 else (0.9, 0.1, 0.05), 5
        )
        mark(
            flare.finish(f"flare {storey} {i}", middle(cell, storey, 0.6)),
            None,
            setpiece="pickup",
            Pickup='item: "flare"',
            Spinning="",
            **{"class": "flare"},
        )
    for i, cell in enumerate((entry, door, *order[7::8])):
        lantern(f"lamp {storey} {i}", middle(cell, storey, 2.6), 5.5e4, 4.6, 0.5)
    jars = Lump()
    for cell in order[3::3]:
        x, y, z = middle(cell, storey)
        pot(
            jars,
            (x + DICE.choice((-1.2, 1.2)), y, z + DICE.choice((-1.2, 1.2))),
            DICE.uniform(0.3, 0.55),
            DICE.choice((TERRACOTTA, OCHRE, SLATE)),
        )
    mark(jars.finish(f"jars {storey}"), setpiece="scenery")
    start = {"setpiece": "start"} if storey == 0 else {}
    spot(f"start {storey}", middle(entry, storey), (0, 0 if entry[1] else 180, 0), **start)
    mark(spot(f"den {storey}", middle(order[-4], storey)), None, setpiece="monster", **{"class": "crawler"})


def stairs(storey: int, mesh: bpy.types.Mesh) -> None:
    """Beside the maze, down from one storey's door to where the next is entered."""
    _, (first, row), way = WAYS[storey]
    row += way
    x, y, z = middle((first, row), storey)
    block(f"landing {storey}", (SIDE, 0.3, SIDE), (x, y - 0.15, z), WALLS[storey])
    block(f"well {storey}", (SIDE * 4, 0.3, SIDE), (x + SIDE * 1.5, y - STOREY - 0.15, z), WALLS[storey])
    block(f"vault {storey}", (SIDE * 4, 0.3, SIDE), (x + SIDE * 1.5, y + STOREY - 0.15, z), UMBER)
    block(f"band {storey}", (SIDE * 4, 0.3, 0.3), (x + SIDE * 1.5, y - 0.15, z + way * SIDE / 2), UMBER)
    block(f"band end {storey}", (0.3, 0.3, SIDE), (x + SIDE * 3.5, y - 0.15, z), UMBER)
    for step in range(1, 18):
        height = STOREY - 0.2 * step
        block(
            f"step {storey} {step}",
            (SIDE / 8.5, height, SIDE),
            (x + SIDE / 2 + (step - 0.5) * SIDE / 8.5, y - STOREY + height / 2, z),
            WALLS[storey],
        )
    for level in (storey, storey + 1):
        for a, b in [((i, row), (i, row + way)) for i in range(first, first + 4)] + [
            ((i, row), (i + 1, row)) for i in (first - 1, first + 3)
        ]:
            wall(mesh, a, b, level)
    lantern(f"stair lamp {storey}", (x + SIDE * 1.5, y + 1, z), 8e4, 6, 2.1)


def kiln(mesh: bpy.types.Mesh) -> None:
    x, y, z = middle((2, -1.5), 2)
    floor, oven, fire = Lump(), Lump(), Lump("glow")
    tiles(floor, (SIDE * 3, SIDE * 2), (0, 0, 0), 1.6, [WALLS[0]])
    mark(floor.finish("hearth", (x, y, z)), Solid="Box")
    block("hearth vault", (SIDE * 3, 0.3, SIDE * 2), (x, y + STOREY - 0.45, z), UMBER)
    for a, b in [((i, -2), (i, -3)) for i in (1, 2, 3)] + [((i, j), (i + 1, j)) for i in (0, 3) for j in (-1, -2)]:
        wall(mesh, a, b, 2)
    oven.roll(
        [(0, 0, 0), (0, 3, 0)],
        (1.25, 1.3, 1.15, 0.7, 0.35, 0.32),
        lambda at: BONE if 1.75 < at.y < 1.95 else TERRACOTTA,
        20,
    )
    oven.roll(
        [(0.55 * math.cos(i * math.pi / 8), 0.85 + 0.65 * math.sin(i * math.pi / 8), 1.22) for i in range(9)],
        (0.11, 0.11),
        OCHRE,
        14,
    )
    oven.ball((0.52, 0.62, 0.14), (0, 0.85, 1.18), SOOT)
    oven.slab((1.4, 0.85, 0.8), (0, 0.425, 1.4), WALLS[2])
    mark(oven.finish("kiln", (x, y, z - 1.7)), Solid="Mesh", Interactable='prompt: "Light the kiln", reach: 2.8')
    for i in range(5):
        fire.roll(
            [(0.16 * i - 0.32, 0, 0), (0.14 * i - 0.26, 0.55 - 0.11 * abs(i - 2), 0)],
            (0.06, 0.1, 0.05, 0.004),
            FLAME if i % 2 else (1, 0.3, 0.08),
            6,
        )
    made = mark(fire.finish("fire", (x, y + 0.85, z - 0.38)), setpiece="scenery", Visibility="Hidden")
    mark(spot("firelight", (x, y + 1.5, z + 0.5), PointLight=light(1.2e5, 9, "#ff9a4a")), made)
    spot("shelf", (x, y + 0.86, z - 0.08))
    spot("way out", (x, y + 1, z + 1.7), setpiece="exit")
    lantern("kiln lamp", (x + 1.8, y + 2.4, z + 1), 6e4, 6, 0.5)


def main() -> None:
    begin()
    cells, width = [(i, j) for i in range(CELLS) for j in range(CELLS)], CELLS * SIDE
    block("roof", (width + 0.3, 0.3, width + 0.3), (width / 2, STOREY - 0.15, width / 2), UMBER)
    flags = Lump()
    tiles(flags, (SIDE, SIDE), (0, 0, 0), 1.6, [(0.3, 0.26, 0.21)])
    paving = flags.mesh("paving")
    for storey, (entry, door, way) in enumerate(WAYS):
        ways, mesh = maze(entry), masonry(WALLS[storey])
        order = by_distance(entry, ways)
        ways |= {
            frozenset((door, (door[0], door[1] + way))),
            frozenset((entry, (entry[0], entry[1] - way * bool(storey)))),
        }
        block(
            f"floor {storey}", (width + 0.3, 0.29, width + 0.3), (width / 2, -storey * STOREY - 0.165, width / 2), UMBER
        )
        for i, j in cells:
            mark(node(f"paving {storey} {i} {j}", paving, middle((i, j), storey)), setpiece="scenery")
            for other in [(i + 1, j), (i, j + 1)] + [(-1, j)] * (i == 0) + [(i, -1)] * (j == 0):
                if frozenset(((i, j), other)) not in ways:
                    wall(mesh, (i, j), other, storey)
        things(storey, order)
        if storey < 2:
            stairs(storey, mesh)
    kiln(mesh)
    spot("echo", (width / 2, -2, width / 2), ReverbZone="half_size: (20, 10, 20), reverb: (level: 0.45, size: 0.75)")
    save()


main()

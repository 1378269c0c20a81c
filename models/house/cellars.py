"""Three storeys of maze, each with keys to the stairs, and the kiln at the bottom: `models/make house/cellars`.

Keys, gates and flares have only the lower-case properties, which the game, its automap and `setpiece audit` all read.
"""

import math
import random

import bpy

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, Lump, node
from house.fittings import FLAME, block, lantern, light, mark, pot, save, spot, tiles
from studio import Point, begin

Cell = tuple[int, int]
Pair = frozenset[Cell]
CELLS, SIDE, STOREY = 8, 3.2, 3.6
# On each storey the last key opens the stairs. One before it opens the store that the last is kept in.
KEYS = (
    (("ochre", OCHRE),),
    (("moss", (0.25, 0.5, 0.15)), ("slate", (0.25, 0.45, 0.7))),
    (("terracotta", (0.7, 0.18, 0.08)), ("bone", BONE)),
)
WALLS = ((0.36, 0.2, 0.13), (0.2, 0.24, 0.28), (0.36, 0.32, 0.25))
# Where each storey is entered, and where its locked door is; and the way out of the maze from there.
WAYS = (((0, 7), (2, 0), -1), ((5, 0), (1, 7), 1), ((4, 7), (2, 0), -1))
# One at each storey's entry, and one beside its first key.
NOTES = (
    (
        "I made one thing that I should not have, and it would not sit still for the kiln. "
        "It hates a flare. I have marked the key on your map.",
        "It began as a second horse, for when the first one broke. Then you moved away, and I kept adding legs. "
        "The stairs are on your map.",
    ),
    (
        "It sees only where its lamp shines. Let the light pass, then go. "
        "I locked the slate key in with the glazes, so look for the moss one first.",
        "I left it down here under a wet cloth, and told myself: next week. Clay remembers being put off. "
        "The glaze store is on your map.",
    ),
    (
        "It is not cruel. It only wants to be finished. "
        "The last key is in the clay store, and the key to that is on your map.",
        "Nearly there. Put the horse in, and the ember under him. "
        "You need not stay to watch. But I hope that you will.",
    ),
)
DICE = random.Random(11)


def middle(cell: tuple[float, float], storey: int, up: float = 0) -> Point:
    return ((cell[0] + 0.5) * SIDE, up - storey * STOREY, (cell[1] + 0.5) * SIDE)


def around(cell: Cell) -> list[Cell]:
    steps = ((cell[0] + i, cell[1] + j) for i, j in ((1, 0), (0, 1), (-1, 0), (0, -1)))
    return [own for own in steps if 0 <= min(own) and max(own) < CELLS]


def maze(start: Cell) -> tuple[set[Pair], list[Pair]]:
    """The pairs of cells with no wall between them; and those of them that make loops, which leave room to dodge."""
    ways: set[Pair] = set()
    trail, seen = [start], {start}
    while trail:
        fresh = [own for own in around(trail[-1]) if own not in seen]
        if fresh:
            trail.append(DICE.choice(fresh))
            ways.add(frozenset(trail[-2:]))
            seen.add(trail[-1])
        else:
            trail.pop()
    # Dead ends are left as they are, to serve as stores.
    passages = [cell for cell in sorted(seen) if len(exits(cell, ways)) > 1]
    walled = [(a, b) for a in passages for b in around(a) if a < b and b in passages and b not in exits(a, ways)]
    loops = [frozenset(pair) for pair in DICE.sample(walled, 12)]
    return ways | set(loops), loops


def exits(cell: Cell, ways: set[Pair]) -> list[Cell]:
    return [own for own in around(cell) if frozenset((cell, own)) in ways]


def by_distance(start: Cell, ways: set[Pair]) -> list[Cell]:
    order = [start]
    for cell in order:
        order += [own for own in exits(cell, ways) if own not in order]
    return order


def masonry(colour: Point) -> bpy.types.Mesh:
    lump = Lump()
    lump.slab((SIDE + 0.3, STOREY - 0.3, 0.3), (0, STOREY / 2 - 0.15, 0), colour)
    for x, y in ((-1, 0.6), (0.4, 1.1), (1.1, 2.2), (-0.5, 1.9), (-1.1, 2.8)):
        lump.slab((0.6, 0.28, 0.37), (x, y, 0), [channel * 1.35 for channel in colour])
    return lump.mesh("wall")


def rubble(colour: Point) -> bpy.types.Mesh:
    """What is left of a wall, at a height to vault."""
    lump = Lump()
    for row in range(3):
        count = 4 + row % 2
        for i in range(count):
            at = ((i + 0.5) * 2.9 / count - 1.45, 0.16 + 0.32 * row, 0)
            lump.slab((2.86 / count, 0.32, 0.34), at, [channel * (1.2 + 0.3 * ((i + row) % 2)) for channel in colour])
    return lump.mesh("rubble")


def attempt(legs: int) -> bpy.types.Mesh:
    """One of the horses that went wrong, on its stand."""
    lump = Lump()
    lump.roll([(0, 0, 0), (0, 0.7, 0)], (0.3, 0.2, 0.2, 0.34), SLATE, 6)
    lump.roll([(-0.24, 1.05, 0), (0.2, 1.08, 0)], (0.03, 0.12, 0.11, 0.12, 0.05), BONE)
    lump.roll([(0.15, 1.1, 0), (0.25, 1.32, 0), (0.42, 1.24, 0)], (0.07, 0.06, 0.06, 0.03), BONE)
    for pair in range(legs // 2):
        x, splay = -0.17 + 0.34 * pair / (legs // 2 - 1), 0.025 * legs
        for side in (-1, 1):
            leg = [(x, 1.03, side * 0.06), (x * 1.2, 0.8 + splay * 1.5, side * splay), (x * 1.2, 0.7, side * splay)]
            lump.roll(leg, (0.035, 0.025, 0.018), BONE, 6, 7)
    return lump.mesh("attempt")


def between(a: Cell, b: Cell, storey: int) -> tuple[Point, Point]:
    """The place and the turn of what stands between two cells."""
    return middle(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), storey), (0, 90 * (a[0] != b[0]) + DICE.choice((0, 180)), 0)


def wall(mesh: bpy.types.Mesh, a: Cell, b: Cell, storey: int) -> None:
    mark(node(f"wall {storey} {a} {b}", mesh, *between(a, b, storey)), Solid="Box")


def lock(name: str, colour: Point, kept_in: Cell, opens: tuple[Cell, Cell], storey: int) -> None:
    """A key, and its gate."""
    key, gate = Lump("glow"), Lump()
    bow = [(0.09 * math.cos(i * math.tau / 10), 0.14 + 0.09 * math.sin(i * math.tau / 10), 0) for i in range(11)]
    key.roll(bow, (0.022, 0.022), colour, 14)
    key.roll([(0, 0.05, 0), (0, -0.22, 0)], (0.022, 0.022), colour, 1)
    key.slab((0.1, 0.09, 0.03), (0.05, -0.16, 0), colour)
    made = key.finish(f"{name} key", middle(kept_in, storey, 1))
    mark(made, setpiece="key", key=name, Spinning="")
    mark(spot(f"{name} glint", middle(kept_in, storey, 1.4), PointLight=light(1.5e4, 3.5)), made)
    for i in range(9):
        gate.slab((0.12, STOREY - 0.4, 0.1), (i * 0.36 - 1.44, STOREY / 2 - 0.2, 0), UMBER)
    gate.slab((SIDE, 0.3, 0.14), (0, 1.3, 0), colour)
    gate.ball((0.26, 0.26, 0.1), (0, 1.3, 0), colour)
    gate.ball((0.06, 0.12, 0.11), (0, 1.3, 0), SOOT, detail=6)
    sinks = {"move": "0, -3.25, 0", "speed": 2.7, "wait": -1}
    mark(gate.finish(f"{name} gate", *between(*opens, storey)), None, setpiece="door", key=name, **sinks)


def note(name: str, text: str, reveals: str, cell: Cell, storey: int) -> None:
    """On a stand in a corner."""
    stand, tablet = Lump(), Lump()
    x, y, z = middle(cell, storey)
    x, z = x + 1.05, z + (-1.05 if cell[1] else 1.05)
    pot(stand, (0, 0, 0), 0.95, MOSS)
    mark(stand.finish(f"stand of {name}", (x, y, z)), Solid="Hull")
    tablet.slab((0.26, 0.34, 0.02), (0, 0, 0), BONE)
    for line in range(5):
        tablet.slab((0.18 - 0.05 * (line == 4), 0.012, 0.024), (0, 0.11 - 0.055 * line, 0), UMBER)
    words = f'title: "A note, scratched in clay", text: "{text}"'
    placed = tablet.finish(name, (x, y + 1.1, z), (-25, -30 if cell[1] else 210, 0))
    # Walking up to it does not read it. The game sets it off when it is inspected.
    mark(placed, setpiece="note", name="note", reveals=reveals, trip="signal")
    mark(placed, Inspectable=words, Interactable='prompt: "Read"')


def errands(storey: int, ways: set[Pair], ways_below: set[Pair]) -> list[Cell]:
    """Places the keys, gates, notes and den. Returns the other cells that lie open, from the entry outwards."""
    (entry, door, way), keys = WAYS[storey], KEYS[storey]
    order = by_distance(entry, ways)
    far = [cell for cell in reversed(order) if min(math.dist(cell, door), math.dist(cell, entry)) > 2.5]
    homes, gates = [far[0]], [(door, (door[0], door[1] + way))]
    if len(keys) > 1:
        # A gate sinks to open, so the storey below must have a wall to hide it in.
        dead_ends = ((cell, *exits(cell, ways)) for cell in far)
        store, mouth = next(own for own in dead_ends if len(own) == 2 and frozenset(own) not in ways_below)
        homes = [next(cell for cell in reversed(by_distance(store, ways)) if cell in far), store]
        gates.insert(0, (store, mouth))
    for (name, colour), home, gate in zip(keys, homes, gates, strict=True):
        lock(name, colour, home, gate, storey)
    note(f"note {storey}", NOTES[storey][0], f"{keys[0][0]} key", entry, storey)
    beside = exits(homes[0], ways)[0]
    note(f"second note {storey}", NOTES[storey][1], f"{keys[0][0]} gate", beside, storey)
    mark(spot(f"den {storey}", middle(beside, storey)), None, setpiece="monster", **{"class": "crawler"})
    return [cell for cell in order[1:] if cell not in (*homes, beside)]


def furnish(storey: int, order: list[Cell], jars: list[bpy.types.Mesh]) -> None:
    entry, door, _ = WAYS[storey]
    for i, cell in enumerate(order[:48:16]):
        flare = Lump("glow")
        flare.roll(
            [(0, -0.14, 0), (0.08, 0.14, 0)], (0.028, 0.028), lambda at: BONE if at.y > 0.07 else (0.9, 0.1, 0.05), 5
        )
        made = flare.finish(f"flare {storey} {i}", middle(cell, storey, 0.6))
        mark(made, None, setpiece="pickup", Spinning="", **{"class": "flare"})
    lit, horse = order[6::8], attempt(4 + 2 * storey)
    for i, cell in enumerate((entry, door, *(cell for cell in lit if cell != door))):
        lantern(f"lamp {storey} {i}", middle(cell, storey, 2.6), 5.5e4, 4.6, 0.5)
    for i, cell in enumerate(order[2::2]):
        x, y, z = middle(cell, storey)
        at = (x + DICE.choice((-1.1, 1.1)), y, z + DICE.choice((-1.1, 1.1)))
        if cell in lit[::2]:
            mark(node(f"attempt {storey} {i}", horse, at, (0, DICE.uniform(0, 360), 0)), Solid="Hull")
        elif i % 2:
            jar = mark(node(f"jar {storey} {i}", DICE.choice(jars), at), setpiece="scenery")
            jar.scale = (DICE.uniform(0.7, 1.3),) * 3
    start = {"setpiece": "start"} if storey == 0 else {}
    spot(f"start {storey}", middle(entry, storey), (0, 0 if entry[1] else 180, 0), **start)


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
    flags, jars = Lump(), []
    tiles(flags, (SIDE * 2, SIDE * 2), (0, 0, 0), 1.6, [(0.3, 0.26, 0.21)])
    for colour in (TERRACOTTA, OCHRE, SLATE):
        jar = Lump()
        pot(jar, (0, 0, 0), 0.42, colour)
        jars.append(jar.mesh("jar"))
    paving, mazes = flags.mesh("paving"), [maze(entry) for entry, _, _ in WAYS]
    for storey, (entry, door, way) in enumerate(WAYS):
        (ways, loops), mesh, low = mazes[storey], masonry(WALLS[storey]), rubble(WALLS[storey])
        furnish(storey, errands(storey, ways, mazes[storey + 1][0] if storey < 2 else set()), jars)
        for a, b in map(sorted, loops[:5]):
            wall(low, a, b, storey)
        ways |= {
            frozenset((door, (door[0], door[1] + way))),
            frozenset((entry, (entry[0], entry[1] - way * bool(storey)))),
        }
        block(
            f"floor {storey}", (width + 0.3, 0.29, width + 0.3), (width / 2, -storey * STOREY - 0.165, width / 2), UMBER
        )
        for i, j in cells:
            if i % 2 and j % 2:
                mark(node(f"paving {storey} {i} {j}", paving, middle((i - 0.5, j - 0.5), storey)), setpiece="scenery")
            for other in [(i + 1, j), (i, j + 1)] + [(-1, j)] * (i == 0) + [(i, -1)] * (j == 0):
                if frozenset(((i, j), other)) not in ways:
                    wall(mesh, (i, j), other, storey)
        if storey < 2:
            stairs(storey, mesh)
    kiln(mesh)
    spot("echo", (width / 2, -2, width / 2), ReverbZone="half_size: (20, 10, 20), reverb: (level: 0.45, size: 0.75)")
    save()


main()

"""Three storeys of maze, each with keys to the stairs, and the kiln at the bottom: `models/make house/cellars`.

Keys, gates and flares have only the lower-case properties, which the game, its automap and `setpiece audit` all read.
"""

import math

from clay import BONE, MOSS, OCHRE, SLATE, SOOT, UMBER, Lump, node
from house import flare
from house.cellar import glazes, kiln_hall, pit, stairs, store
from house.cellar.dressing import Storey, dress
from house.cellar.pieces import Piece, dim
from house.cellar.plan import (
    CELLS,
    DICE,
    GRID,
    SIDE,
    STOREY,
    WAYS,
    Cell,
    Pair,
    between,
    by_distance,
    exits,
    maze,
    middle,
)
from house.cellar.props import attempt, candle, rubble, unbaked_light
from house.cellar.zone import FINE, Mesh, Zone, barrier, wall
from house.fittings import light, mark, save, spot
from studio import Point, begin

# On each storey the last key opens the stairs. One before it opens the store that the last is kept in.
KEYS = (
    (("ochre", OCHRE),),
    (("moss", (0.25, 0.5, 0.15)), ("slate", (0.25, 0.45, 0.7))),
    (("terracotta", (0.7, 0.18, 0.08)), ("bone", BONE)),
)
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
# The cool light that reaches everywhere on each storey.
FILLS = ((0.2, 0.28, 0.58), (0.14, 0.27, 0.5), (0.17, 0.18, 0.38))
WIDTH = CELLS * SIDE


def stand(zone: Zone, at: Point, height: float, colour: Point) -> None:
    """Puts a pedestal with a glowing rim under something that hovers. It is not solid, so it never bars the way."""
    piece = Piece()
    profile = [(0.27, -0.02), (0.26, 0.05), (0.12, 0.1), (0.09, height - 0.12), (0.21, height - 0.04), (0.21, height)]
    piece.lathe([*profile, (0, height - 0.02)], (0, 0, 0), SLATE, 10)
    zone.put(piece.mesh("pedestal"), at, density=FINE)["Opacity"] = "Air"
    zone.glow.lathe([(0.2, height - 0.01), (0.18, height + 0.025), (0.14, height - 0.01)], at, colour, 12)
    zone.ray((at[0], at[1] + height, at[2]), (at[0], at[1] + height + 0.8, at[2]), (0.2, 0.34), dim(colour, 0.12))


def key(zone: Zone, name: str, colour: Point, at: Point) -> None:
    lump = Lump("glow")
    bow = [(0.09 * math.cos(i * math.tau / 10), 0.14 + 0.09 * math.sin(i * math.tau / 10), 0) for i in range(11)]
    lump.roll(bow, (0.022, 0.022), colour, 14, 7)
    lump.roll([(0, 0.05, 0), (0, -0.22, 0)], (0.022, 0.022), colour, 1, 7)
    lump.ball((0.04, 0.022, 0.04), (0, 0.02, 0), colour, detail=5)
    for y, length in ((-0.19, 0.11), (-0.12, 0.08)):
        lump.slab((length, 0.04, 0.03), (length / 2, y, 0), colour, segments=1)
    x, y, z = at
    made = mark(lump.finish(f"{name} key", (x, y + 1, z)), setpiece="key", key=name, Spinning="")
    mark(spot(f"{name} glint", (x, y + 1.4, z), PointLight=light(2.2e4, 3.5)), made)
    stand(zone, at, 0.6, colour)


def gate(name: str, colour: Point, opens: tuple[Cell, Cell], storey: int) -> None:
    """Makes a gate in its key's colour. It is thinner than the wall that it sinks into."""
    bars, lock = Lump(), Lump("glow")
    for i in range(9):
        bars.slab((0.11, STOREY - 0.4, 0.1), (i * 0.36 - 1.44, STOREY / 2 - 0.2, 0), UMBER, segments=1)
    for y, height in ((0.3, 0.14), (1.3, 0.3), (2.3, 0.14)):
        bars.slab((SIDE, height, 0.14), (0, y, 0), colour, segments=1)
    bars.ball((0.36, 0.36, 0.085), (0, 1.3, 0), SOOT, detail=8)
    lock.ball((0.085, 0.085, 0.115), (0, 1.38, 0), colour, detail=6)
    lock.slab((0.085, 0.24, 0.21), (0, 1.23, 0), colour, segments=1)
    for z in (-0.075, 0.075):
        rim = [(0.31 * math.cos(i * math.tau / 12), 1.3 + 0.31 * math.sin(i * math.tau / 12), z) for i in range(13)]
        lock.roll(rim, (0.022, 0.022), colour, 16, 4)
    sinks = {"move": "0, -3.25, 0", "speed": 2.7, "wait": -1}
    made = mark(bars.finish(f"{name} gate", *between(*opens, storey)), None, setpiece="door", key=name, **sinks)
    lock.finish(f"{name} lock").parent = made


def note(storey: Storey, name: str, text: str, reveals: str, cell: Cell) -> None:
    """Stands a note in a corner, by a candle."""
    desk, tablet = Piece(), Lump()
    x, y, z = middle(cell, storey.number)
    x, z = x + 1.05, z + (-1.05 if cell[1] else 1.05)
    profile = [(0.26, 0), (0.26, 0.08), (0.13, 0.18), (0.19, 0.42), (0.1, 0.78), (0.27, 0.88), (0.27, 0.94), (0, 0.94)]
    desk.lathe(profile, (0, 0, 0), MOSS, 12)
    storey.zone.densities[mark(desk.finish(f"stand of {name}", (x, y, z)), Solid="Hull")] = FINE
    wax = Lump()
    candle(wax, storey.zone.glow, (x - 0.19, y + 0.94, z - 0.1 * (1 if cell[1] else -1)), 0.17)
    storey.zone.show(wax.mesh("candle"), (0, 0, 0), Opacity="Air")
    storey.crowded.add(cell)
    tablet.slab((0.26, 0.34, 0.02), (0, 0, 0), BONE)
    for line in range(5):
        tablet.slab((0.18 - 0.05 * (line == 4), 0.012, 0.024), (0, 0.11 - 0.055 * line, 0), UMBER, segments=1)
    words = f'title: "A note, scratched in clay", text: "{text}"'
    placed = tablet.finish(name, (x, y + 1.1, z), (-25, -30 if cell[1] else 210, 0))
    # Walking up to it does not read it. The game sets it off when it is inspected.
    mark(placed, setpiece="note", name="note", reveals=reveals, trip="signal")
    mark(placed, Inspectable=words, Interactable='prompt: "Read"')


def errands(storey: Storey, ways_below: set[Pair]) -> list[Cell]:
    """Places the keys, gates, notes and den. Returns the other cells that lie open, from the entry outwards."""
    number, ways = storey.number, storey.ways
    (entry, door, way), keys = WAYS[number], KEYS[number]
    order = by_distance(entry, ways)
    far = [cell for cell in reversed(order) if min(math.dist(cell, door), math.dist(cell, entry)) > 2.5]
    homes, gates = [far[0]], [(door, (door[0], door[1] + way))]
    storey.lit += [entry, door]
    if len(keys) > 1:
        # A gate sinks to open, so the storey below must have a wall to hide it in.
        dead_ends = ((cell, *exits(cell, ways)) for cell in far)
        closet, mouth = next(pair for pair in dead_ends if len(pair) == 2 and frozenset(pair) not in ways_below)
        homes = [next(cell for cell in reversed(by_distance(closet, ways)) if cell in far), closet]
        gates.insert(0, (closet, mouth))
        storey.lit.append(mouth)
    for (name, colour), home, opens in zip(keys, homes, gates, strict=True):
        key(storey.zone, name, colour, middle(home, number))
        gate(name, colour, opens, number)
    for cell in storey.lit[1:]:
        unbaked_light(f"gate light {number} {cell}", middle(cell, number, 2.2), 9e4, 4)
    note(storey, f"note {number}", NOTES[number][0], f"{keys[0][0]} key", entry)
    beside = exits(homes[0], ways)[0]
    note(storey, f"second note {number}", NOTES[number][1], f"{keys[0][0]} gate", beside)
    mark(spot(f"den {number}", middle(beside, number)), None, setpiece="monster", **{"class": "crawler"})
    return [cell for cell in order[1:] if cell not in (*homes, beside)]


def furnish(storey: Storey, order: list[Cell], stick: Mesh) -> None:
    """Places the flares, the start, and what stands in corners."""
    number, zone = storey.number, storey.zone
    for i, cell in enumerate(order[:48:16]):
        made = node(f"flare {number} {i}", stick, middle(cell, number, 0.6), (55, 0, 0))
        mark(made, None, setpiece="pickup", Spinning="", **{"class": "flare"}).scale = (1.5, 1.5, 1.5)
        stand(zone, middle(cell, number), 0.28, (0.6, 0.03, 0.015))
    horse = attempt(4 + 2 * number)
    for i, cell in enumerate(order[2::2]):
        x, y, z = middle(cell, number)
        at = (x + DICE.choice((-1.1, 1.1)), y, z + DICE.choice((-1.1, 1.1)))
        if cell in order[6::16]:
            made = node(f"attempt {number} {i}", horse, at, (0, DICE.uniform(0, 360), 0))
            zone.densities[mark(made, Solid="Hull")] = FINE
            storey.crowded.add(cell)
        elif i % 2:
            made = zone.put(DICE.choice(storey.kit.clutter), at, density=FINE)
            made.scale = (DICE.uniform(0.7, 1.3),) * 3
            storey.crowded.add(cell)
    entry = WAYS[number][0]
    start = {"setpiece": "start"} if number == 0 else {}
    spot(f"start {number}", middle(entry, number), (0, 0 if entry[1] else 180, 0), **start)


def harden(storey: Storey) -> None:
    """Makes the floor and the walls, and opens the ways in and out."""
    number, low = storey.number, rubble(storey.kit.rubble)
    entry, door, way = WAYS[number]
    for a, b in map(sorted, storey.low_walls):
        made = node(f"wall {number} {a} {b}", low, *between(a, b, number))
        storey.zone.densities[mark(made, Solid="Box")] = FINE
    storey.ways.add(frozenset((door, (door[0], door[1] + way))))
    if number:
        storey.ways.add(frozenset((entry, (entry[0], entry[1] - way))))
    barrier(f"floor {number}", (WIDTH + 0.3, 0.29, WIDTH + 0.3), (WIDTH / 2, -number * STOREY - 0.165, WIDTH / 2))
    for i, j in GRID:
        for other in [(i + 1, j), (i, j + 1)] + [(-1, j)] * (i == 0) + [(i, -1)] * (j == 0):
            if frozenset(((i, j), other)) not in storey.ways:
                wall((i, j), other, number)


def main() -> None:
    begin()
    mazes = [maze(entry) for entry, _, _ in WAYS]
    kits, stick = [store.kit(), glazes.kit(), pit.kit()], flare.stick("sky")
    zones = []
    for number, (ways, loops) in enumerate(mazes):
        storey = Storey(number, Zone(f"storey {number}", FILLS[number]), kits[number], ways, loops[:5])
        furnish(storey, errands(storey, mazes[number + 1][0] if number < 2 else set()), stick)
        harden(storey)
        dress(storey)
        zones.append(storey.zone)
        if number < 2:
            stairs.harden(number)
    zones += [stairs.build(0, kits), stairs.build(1, kits), kiln_hall.build()]
    spot("echo", (WIDTH / 2, -2, WIDTH / 2), ReverbZone="half_size: (20, 12, 27), reverb: (level: 0.45, size: 0.75)")
    spot("stray light", (0, 0, 0), StrayLight='colour: "#b4bcff", brightness: 190')
    for zone in zones:
        zone.finish()
    save()


main()

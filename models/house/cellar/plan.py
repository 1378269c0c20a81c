"""Where the cellars' walls and passages are. Saved games depend on the order in which `DICE` is drawn from."""

import math
import random

from studio import Point

Cell = tuple[int, int]
Pair = frozenset[Cell]
CELLS, SIDE, STOREY = 8, 3.2, 3.6
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
GRID = [(i, j) for i in range(CELLS) for j in range(CELLS)]
# Where each storey is entered, and where its locked door is; and the way out of the maze from there.
WAYS = (((0, 7), (2, 0), -1), ((5, 0), (1, 7), 1), ((4, 7), (2, 0), -1))
DICE = random.Random(11)
# Whatever is only for show is drawn from this.
WHIM = random.Random(5)


def middle(cell: tuple[float, float], storey: int, up: float = 0) -> Point:
    return ((cell[0] + 0.5) * SIDE, up - storey * STOREY, (cell[1] + 0.5) * SIDE)


def neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + i, cell[1] + j) for i, j in STEPS]


def around(cell: Cell) -> list[Cell]:
    """Returns the neighbours that are in the maze."""
    return [other for other in neighbours(cell) if 0 <= min(other) and max(other) < CELLS]


def maze(start: Cell) -> tuple[set[Pair], list[Pair]]:
    """Returns the pairs of cells with no wall between them, and those that make loops, which leave room to dodge."""
    ways: set[Pair] = set()
    trail, seen = [start], {start}
    while trail:
        fresh = [other for other in around(trail[-1]) if other not in seen]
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
    return [other for other in around(cell) if frozenset((cell, other)) in ways]


def by_distance(start: Cell, ways: set[Pair]) -> list[Cell]:
    order = [start]
    for cell in order:
        order += [other for other in exits(cell, ways) if other not in order]
    return order


def darkest(lit: list[Cell], ways: set[Pair]) -> Cell:
    """Returns the cell that is the longest walk from all of the lit ones."""
    order = list(lit)
    for cell in order:
        order += [other for other in exits(cell, ways) if other not in order]
    return order[-1]


def edge(cell: Cell, other: Cell, storey: int) -> tuple[Point, Point]:
    """Returns the place between two cells, and the turn that faces +Z into the first."""
    yaw = math.degrees(math.atan2(cell[0] - other[0], cell[1] - other[1]))
    return middle(((cell[0] + other[0]) / 2, (cell[1] + other[1]) / 2), storey), (0, yaw, 0)


def between(a: Cell, b: Cell, storey: int) -> tuple[Point, Point]:
    """Returns the place and the turn of what stands between two cells, either way round."""
    return edge(a, b, storey)[0], (0, 90 * (a[0] != b[0]) + DICE.choice((0, 180)), 0)


def ends(a: Cell, b: Cell) -> list[Cell]:
    """Returns the two corners between which two cells meet. A corner is named after the cell to its +X and +Z."""
    i, j = max(a, b)
    return [(i, j), (i, j + 1) if a[0] != b[0] else (i + 1, j)]


def corner(name: Cell, storey: int, up: float = 0) -> Point:
    return middle((name[0] - 0.5, name[1] - 0.5), storey, up)

"""Clothes a storey's maze in its kit: floors, ceilings, walls, piers, arches and lights."""

from dataclasses import dataclass, field

from mathutils import Vector

from clay import frame
from house.cellar import glazes, pit, store
from house.cellar.pieces import quartet
from house.cellar.plan import (
    GRID,
    SIDE,
    STOREY,
    WAYS,
    WHIM,
    Cell,
    Pair,
    corner,
    darkest,
    edge,
    ends,
    middle,
    neighbours,
)
from house.cellar.props import boards, grating, hang_lantern, tie_beam
from house.cellar.zone import FINE, Kit, Zone

# On the top storey these cells are twice as tall: one hall, over whose walls the crawler can climb, and some shafts.
HALL = [(i, j) for i in range(2, 6) for j in range(2, 5)]
SHAFTS = [(0, 5), (6, 0), (6, 6)]
# The corners at which the landmarks of the lower storeys stand.
TEAPOT, GREAT_ROOT = (3, 4), (3, 4)
# For each storey, the cells that are lit by a landmark or the moon.
BRIGHT = ([*HALL, *SHAFTS], [(2, 3), (3, 3), (2, 4), (3, 4)], [(2, 3), (3, 3), (2, 4), (3, 4)])
LIGHT_COUNT = 13


@dataclass
class Storey:
    """A maze, and what the game has put in it that the dressing must allow for."""

    number: int
    zone: Zone
    kit: Kit
    ways: set[Pair]
    low_walls: list[Pair]
    # Cells that must have a lantern, and cells with something in a corner.
    lit: list[Cell] = field(default_factory=list)
    crowded: set[Cell] = field(default_factory=set)

    def walls(self, cell: Cell) -> list[Cell]:
        """Returns the neighbours that a whole wall hides."""
        return [other for other in neighbours(cell) if frozenset((cell, other)) not in self.ways]

    def is_tall(self, cell: Cell) -> bool:
        return self.number == 0 and cell in HALL + SHAFTS


def light_up(storey: Storey) -> list[Cell]:
    """Puts a light wherever it is darkest, a few times over. Returns the cells that are left to have candles."""
    lit, shrines = [*storey.lit, *BRIGHT[storey.number]], []
    lanterns = list(storey.lit)
    for i in range(LIGHT_COUNT - len(lanterns)):
        cell = darkest(lit, storey.ways)
        lit.append(cell)
        if i % 3 == 2 and storey.walls(cell):
            shrines.append(cell)
        elif storey.number == 1 and i % 3 == 1 and cell not in storey.crowded and (nook := find_nook(storey, cell)):
            glazes.vat(storey.zone, nook)
            storey.crowded.add(cell)
        else:
            lanterns.append(cell)
    for cell in lanterns:
        hang_lantern(storey.zone, middle(cell, storey.number, 2.45), 1, colour=storey.kit.lamplight)
    return shrines


def find_nook(storey: Storey, cell: Cell) -> Vector | None:
    """Returns a place on the floor against a wall, in a corner if there is one."""
    walls = storey.walls(cell)
    if not walls:
        return None
    steps = [Vector((other[0] - cell[0], 0, other[1] - cell[1])) for other in walls]
    aside = next((step for step in steps if not step.dot(steps[0])), Vector())
    return Vector(middle(cell, storey.number)) + (steps[0] + aside) * 0.98


def face_walls(storey: Storey, shrines: list[Cell]) -> None:
    kit, number = storey.kit, storey.number
    for cell in GRID:
        choices = [facing for facing in kit.facings if not (facing.bulk and cell in storey.crowded)]
        facings = WHIM.sample(choices, len(storey.walls(cell)))
        if cell in shrines:
            facings[0] = kit.shrine
        for other, facing in zip(storey.walls(cell), facings, strict=True):
            is_door = number == 0 and cell == WAYS[0][0] and other == (cell[0], cell[1] + 1)
            storey.zone.line(kit.extras["door"] if is_door else facing, cell, other, number)
        is_free = cell not in storey.crowded and not any(facing.bulk for facing in facings)
        if is_free and WHIM.random() < 0.45 and (nook := find_nook(storey, cell)):
            at = nook.lerp(Vector(middle(cell, number)), -0.12)
            storey.zone.put(WHIM.choice(kit.clutter), at, (0, WHIM.uniform(0, 360), 0), FINE)


def span(storey: Storey, a: Cell, b: Cell) -> None:
    """Puts an arch between two cells, and three boxes in it for the crawler to climb over."""
    at, degrees = edge(a, b, storey.number)
    storey.zone.put(storey.kit.arch, at, degrees)
    (spring, crown), place = storey.kit.headroom, frame(at, degrees)
    storey.zone.solid((SIDE, 3.55 - crown, 0.44), place @ Vector((0, (3.55 + crown) / 2, 0)), degrees)
    if frozenset((a, b)) not in storey.low_walls:
        for side in (-1, 1):
            haunch = place @ Vector((side * 1.2, (spring + crown) / 2 + 0.3, 0))
            storey.zone.solid((1, 0.3, 0.44), haunch, (0, degrees[1], -side * 40))


def build_frame(storey: Storey) -> None:
    """Puts a pier wherever a wall ends, and an arch over every way."""
    pairs = sorted({(min(cell, other), max(cell, other)) for cell in GRID for other in neighbours(cell)})
    walled = [pair for pair in pairs if frozenset(pair) not in storey.ways or frozenset(pair) in storey.low_walls]
    piers = {end for pair in walled for end in ends(*pair)}
    for name in sorted(piers):
        storey.zone.pier(storey.kit.pier, corner(name, storey.number))
    coping, pendant, hanging = store.coping(), store.pendant(), set()
    for a, b in pairs:
        is_open = frozenset((a, b)) in storey.ways
        if storey.is_tall(a) and storey.is_tall(b):
            if not is_open:
                storey.zone.put(coping, *edge(a, b, 0))
        elif is_open and (storey.number == 0 or piers.issuperset(ends(a, b))):
            span(storey, a, b)
            hanging |= set(ends(a, b)) - piers
    for name in sorted(hanging):
        storey.zone.put(pendant, corner(name, 0))


def harden_vault(zone: Zone, cell: Cell) -> None:
    x, _, z = middle(cell, 0)
    stops = (-1.6, -1, 0, 1, 1.6)
    points = [(x + u, max(store.vault_height(u, v), 2.6), z + v) for v in stops for u in stops]
    zone.surface(points, [(i, i + 1, i + 6, i + 5) for i in range(19) if i % 5 < 4])


def raise_roof(storey: Storey) -> None:
    """Builds the upper half of the top storey's tall cells."""
    zone, kit, piers = storey.zone, storey.kit, set()
    for cell in HALL + SHAFTS:
        zone.cover(boards(), middle(cell, -2))
        zone.solid((SIDE, 0.4, SIDE), middle(cell, -2))
        for other in neighbours(cell):
            if not storey.is_tall(other):
                has_window = cell in HALL and sum(cell) % 2 == 0
                zone.line(kit.extras["window"] if has_window else kit.extras["high"], cell, other, -1)
                at, degrees = edge(cell, other, -1)
                zone.solid((SIDE, STOREY + 0.1, 0.36), (at[0], STOREY * 1.5 - 0.05, at[2]), degrees)
                piers |= set(ends(cell, other))
    for name in sorted(piers):
        zone.pier(kit.pier, corner(name, -1))
    for cell in SHAFTS:
        x, _, z = middle(cell, 0)
        zone.show(grating(), middle(cell, -2))
        zone.moonbeam((x, 6.8, z), (x, 0, z))
        zone.light((x, 6.2, z), 3e4, "#7f9fff", 0.3)
        tie_beam(zone, (x - 1.6, 5, z + 0.9), (x + 1.6, 5, z + 0.9))
    for i in (3, 5):
        tie_beam(zone, corner((i, 2), 0, 5.9), corner((i, 5), 0, 5.9))
    store.chandelier(zone, middle((3.5, 3), 0, 5.5), 1.6)
    for cell in ((2, 2), (5, 2), (2, 4)):
        hang_lantern(zone, middle(cell, 0, 2.7), 4.4, 9e4)


def dress(storey: Storey) -> None:
    zone, kit, number = storey.zone, storey.kit, storey.number
    face_walls(storey, light_up(storey))
    build_frame(storey)
    floor, ceiling = quartet(kit.floors), quartet(kit.ceilings)
    for cell in GRID:
        if cell[0] % 2 and cell[1] % 2:
            # The chequers match only if they are turned by half.
            turn = (0, WHIM.randrange(0, 360, 180 if number == 1 else 90), 0)
            zone.put(floor, corner(cell, number), turn)
            if number:
                zone.cover(ceiling, corner(cell, number), turn)
        if number == 0 and not storey.is_tall(cell):
            zone.cover(kit.ceilings[0], middle(cell, 0))
            harden_vault(zone, cell)
    if number == 0:
        raise_roof(storey)
    elif number == 1:
        glazes.teapot(zone, corner(TEAPOT, 1))
    else:
        pit.great_root(zone, corner(GREAT_ROOT, 2))

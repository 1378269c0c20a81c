"""The two stairwells: shafts three storeys high, whose walls change as they pass each storey."""

from clay import WOOD
from house.cellar.pieces import RIGHT, UP, Piece, dim
from house.cellar.plan import SIDE, STOREY, WAYS, WHIM, Cell, corner, edge, middle, neighbours
from house.cellar.props import EARTHS, ROPE, boards, candle, crock, grating, hang_lantern, tie_beam
from house.cellar.store import SANDSTONE
from house.cellar.zone import FINE, Kit, Zone, barrier, wall
from studio import Point

STEP_COUNT, RISE, TREAD = 17, 0.2, SIDE / 8.5


def harden(storey: int) -> None:
    """Makes what is solid in the two lower storeys of a well."""
    _, (first, row), way = WAYS[storey]
    row += way
    x, y, z = middle((first, row), storey)
    barrier(f"landing {storey}", (SIDE, 0.3, SIDE), (x, y - 0.15, z))
    barrier(f"well {storey}", (SIDE * 4, 0.3, SIDE), (x + SIDE * 1.5, y - STOREY - 0.15, z))
    barrier(f"vault {storey}", (SIDE * 4, 0.4, SIDE), (x + SIDE * 1.5, y + STOREY * 2, z))
    for step in range(1, STEP_COUNT + 1):
        height = STOREY - RISE * step
        at = (x + SIDE / 2 + (step - 0.5) * TREAD, y - STOREY + height / 2, z)
        barrier(f"step {storey} {step}", (TREAD, height, SIDE), at)
    for level in (storey, storey + 1):
        for i in range(first, first + 4):
            wall((i, row), (i, row + way), level)
        for i in (first - 1, first + 3):
            wall((i, row), (i + 1, row), level)


def flight(zone: Zone, top: Point) -> None:
    """Draws the steps, down along X from the edge of a landing, with pots and candles at their ends."""
    piece, trim = Piece(UP, RIGHT), Piece()
    x, y, z = top
    for step in range(STEP_COUNT + 1):
        near, height = x + step * TREAD, y - RISE * step
        joints = (-1.5, WHIM.uniform(-0.8, -0.3), WHIM.uniform(0.3, 0.8), 1.5)
        for start, end in zip(joints, joints[1:], strict=False):
            ends = [(near - TREAD / 2, height - 0.12, z + side) for side in (start, end)]
            piece.beam(ends[0], ends[1], (TREAD + 0.05, 0.25), dim(SANDSTONE, WHIM.uniform(0.7, 1.1)), False)
        at = (near - TREAD / 2, height, z + 1.2 * (-1) ** step)
        if step % 3 == 1:
            crock(trim, at, WHIM.uniform(0.28, 0.4), WHIM.choice(EARTHS))
        elif step % 3 == 2:
            candle(trim, zone.glow, at, WHIM.uniform(0.12, 0.3))
    for side in (-1.27, 1.27):
        rope = [(x + i * 0.8, y + 1 - i * 0.425 - 0.1 * (i % 2), z + side) for i in range(9)]
        trim.roll(rope, (0.03, 0.03), ROPE, 24, 4)
        for post in rope[::2]:
            trim.ball((0.07, 0.07, 0.12), (post[0], post[1], z + side * 1.06), WOOD, detail=4)
    zone.put(piece.mesh("steps"), (0, 0, 0), density=FINE)
    zone.put(trim.mesh("trim"), (0, 0, 0))


def line_well(zone: Zone, cells: list[Cell], level: int, kit: Kit, doorway: tuple[Cell, Cell] | None) -> None:
    """Faces one storey of a well. Only the top one has no doorway, and it is not yet solid."""
    for cell in cells:
        for other in neighbours(cell):
            if other in cells or (cell, other) == doorway:
                continue
            facing = WHIM.choice(kit.facings[:3]) if doorway else kit.extras["high"]
            if not doorway:
                at, degrees = edge(cell, other, level)
                zone.solid((SIDE, STOREY + 0.1, 0.36), (at[0], at[1] + STOREY / 2 - 0.05, at[2]), degrees)
                if other[1] == cell[1]:
                    facing = kit.extras["window"]
            zone.line(facing, cell, other, level)
    row = cells[0][1]
    for i in range(cells[0][0], cells[-1][0] + 2):
        for j in (row, row + 1):
            # The maze has piers of its own along its edge.
            if level < 0 or j not in (0, 8):
                zone.pier(kit.pier, corner((i, j), level), int(j == -1))


def build(storey: int, kits: list[Kit]) -> Zone:
    """Dresses the well that goes down from a storey."""
    zone = Zone(f"well {storey}", (0.16, 0.22, 0.44))
    _, door, way = WAYS[storey]
    cells = [(door[0] + i, door[1] + way) for i in range(4)]
    line_well(zone, cells, storey + 1, kits[storey + 1], (cells[-1], WAYS[storey + 1][0]))
    line_well(zone, cells, storey, kits[storey], (cells[0], door))
    line_well(zone, cells, storey - 1, kits[0], None)
    zone.put(kits[storey].floors[0], middle(cells[0], storey))
    zone.put(kits[storey + 1].floors[0], middle(cells[-1], storey + 1))
    for cell in cells:
        zone.cover(boards(), middle(cell, storey - 2))
    x, y, z = middle(cells[0], storey)
    flight(zone, (x + SIDE / 2, y, z))
    for i, height in enumerate((5.6, 4.2, 2.8)):
        across = x + SIDE * (i + 0.5)
        tie_beam(zone, (across, y + height, z - 1.6), (across, y + height, z + 1.6))
        hang_lantern(zone, (across, y + 2.7 - 1.7 * i, z), round(height - 2.7 + 1.7 * i, 1), 9e4)
    zone.show(grating(), middle(cells[-1], storey - 2))
    zone.moonbeam(middle(cells[-1], storey - 2, -0.4), middle(cells[-1], storey + 1))
    zone.light(middle(cells[-1], storey - 2, -1.2), 4e4, "#7f9fff", 0.3)
    return zone

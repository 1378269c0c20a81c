"""A flare, as the player throws it: `models/make house/flare`. The cellars have the same one lying about, unlit."""

import math

import bpy

from clay import BONE, SOOT, TERRACOTTA, Lump, node
from house.fittings import mark, save
from studio import Point, begin

PAPER, TWINE = (0.75, 0.06, 0.035), (0.55, 0.4, 0.18)
# A lathe's Y is turned to -Z, which is the end that burns.
ALONG = (-90, 0, 0)


def stick(material: str) -> bpy.types.Mesh:
    """Makes a clay tube in a twist of striped paper, bound with twine."""
    lump = Lump(material)
    tube = [
        (0, -0.13),
        (0.018, -0.128),
        (0.022, -0.115),
        (0.021, 0.1),
        (0.027, 0.118),
        (0.025, 0.13),
        (0.016, 0.13),
        (0, 0.115),
    ]
    lump.lathe(
        tube, (0, 0, 0), lambda at: SOOT if at[1] > 0.11 and math.hypot(at[0], at[2]) < 0.02 else TERRACOTTA, 10, ALONG
    )
    paper = [
        (0.028, -0.105),
        (0.023, -0.085),
        *((0.025, y / 100) for y in range(-7, 7, 2)),
        (0.023, 0.075),
        (0.029, 0.095),
    ]
    lump.lathe(paper, (0, 0, 0), PAPER, 10, ALONG)

    def coil(start: float, end: float, turns: int, radius: float) -> list[Point]:
        angles = [i * math.tau / 6 for i in range(turns * 6 + 1)]
        return [(radius * math.cos(a), radius * math.sin(a), start + (end - start) * a / angles[-1]) for a in angles]

    lump.roll(coil(-0.06, 0.065, 2, 0.0215), (0.0075, 0.0075), BONE, 20, 4)
    for start in (-0.082, 0.072):
        lump.roll(coil(start, start + 0.018, 3, 0.025), (0.0035, 0.0035), TWINE, 24, 3)
    for side in (-1, 1):
        loose_end = [(0, 0.026, 0.08), (side * 0.014, 0.036, 0.09), (side * 0.024, 0.028, 0.112)]
        lump.roll(loose_end, (0.004, 0.003), TWINE, 3, 3)
    return lump.mesh("flare")


def flame() -> Lump:
    """Makes a white-hot jet among red tongues, all along -Z from the origin."""
    lump = Lump("glow")
    lump.roll([(0, 0, 0.005), (0, 0.004, -0.05), (0, 0, -0.12)], (0.014, 0.024, 0.014, 0.001), (1, 0.75, 0.55), 6, 7)
    for i in range(6):
        x, y, length = math.cos(i * math.tau / 6), math.sin(i * math.tau / 6), 0.11 + 0.045 * (i % 3)
        bends = ((0.01, 0), (0.03, 0.35), (0.024, 0.7), (0.045, 1))
        spine = [(x * out, y * out, -length * share) for out, share in bends]
        lump.roll(spine, (0.007, 0.016, 0.009, 0.001), lambda at: (1, max(0.26 + at[2] * 2, 0.03), 0.04), 6, 5)
    return lump


def main() -> None:
    begin()
    body = node("flare", stick("clay"), (0, 0, 0))
    mark(flame().finish("flame", (0, 0, -0.125)), body, Flickering="")
    save()


if __name__ == "__main__":
    main()

"""What the game's rooms share: custom properties, lamps, sounds and plain walls.

A property that begins with a capital is a component, as docs/blender.md says. Points are glTF's.
"""

import bpy

from clay import BONE, CHART_PLACES, OCHRE, SOOT, UMBER, Colour, Lump, node
from studio import Point, export

PLASTER, STONE, FLAME = (0.55, 0.44, 0.31), (0.27, 0.25, 0.23), (1, 0.62, 0.25)
# The outside of each kind of pot, as (radius, height) from its foot to its lip, for a pot 1 high.
POTS = {
    "jar": ((0.22, 0), (0.35, 0.2), (0.41, 0.48), (0.35, 0.72), (0.21, 0.87), (0.26, 1)),
    "vase": ((0.15, 0), (0.26, 0.18), (0.29, 0.38), (0.2, 0.6), (0.11, 0.78), (0.19, 1)),
    "bottle": ((0.2, 0), (0.27, 0.14), (0.27, 0.48), (0.17, 0.66), (0.075, 0.77), (0.09, 1)),
    "crock": ((0.36, 0), (0.43, 0.2), (0.44, 0.66), (0.38, 0.86), (0.43, 1)),
    "beaker": ((0.3, 0), (0.37, 0.3), (0.38, 0.75), (0.43, 1)),
    "planter": ((0.32, 0), (0.46, 0.76), (0.52, 0.79), (0.53, 1)),
    "bowl": ((0.4, 0), (0.44, 0.12), (0.78, 0.42), (0.96, 0.76), (1.02, 1)),
}


def mark(thing: bpy.types.Object, parent: bpy.types.Object | None = None, **properties: object) -> bpy.types.Object:
    """Gives it custom properties, and a parent under which it keeps its place."""
    for name, value in properties.items():
        thing[name] = value
    if parent:
        bpy.context.view_layer.update()
        place = thing.matrix_world.copy()
        thing.parent, thing.matrix_world = parent, place
    return thing


def spot(name: str, at: Point, degrees: Point = (0, 0, 0), **properties: object) -> bpy.types.Object:
    return mark(node(name, None, at, degrees), None, **properties)


def sound(*names: str, caption: str = "", config: str = "") -> str:
    clips = ", ".join(f'"sounds/{name}.ogg"' for name in names)
    return f'(clips: [{clips}], caption: "{caption}", config: ({config}))'


def light(lumens: float, reach: float, colour: str = "#ffc98f", shadows: bool = False) -> str:
    return f'intensity: {lumens}, range: {reach}, color: "{colour}", shadow_maps_enabled: {str(shadows).lower()}'


def lantern(name: str, at: Point, lumens: float, reach: float, drop: float, shadows: bool = False) -> bpy.types.Object:
    """It hangs by a cord so long. Its light is just under it, so that it does not shade itself."""
    cap, flame = Lump(), Lump("glow")
    cap.roll([(0, 0.2, 0), (0, 0.2 + drop, 0)], (0.012, 0.012), SOOT, 1)
    cap.roll([(0, 0.07, 0), (0, 0.22, 0)], (0.17, 0.09, 0.03), UMBER, 3)
    flame.ball((0.09, 0.1, 0.09), (0, 0, 0), FLAME, detail=6)
    made = mark(cap.finish(name, at), setpiece="scenery")
    mark(flame.finish(f"{name} flame", at), made)
    mark(spot(f"{name} light", (at[0], at[1] - 0.2, at[2]), PointLight=light(lumens, reach, shadows=shadows)), made)
    return made


def block(name: str, size: Point, at: Point, colour: Colour, **properties: object) -> bpy.types.Object:
    lump = Lump()
    lump.slab(size, (0, 0, 0), colour)
    return mark(lump.finish(name, at), None, **({"Solid": "Box"} | properties))


def tiles(lump: Lump, size: Point, at: Point, side: float, colours: list[Point]) -> None:
    """A floor so wide and deep, with the middle of its top at a point."""
    across, along = round(size[0] / side), round(size[1] / side)
    wide, deep = size[0] / across, size[1] / along
    for i in range(across):
        for j in range(along):
            middle = (at[0] + (i + 0.5) * wide - size[0] / 2, at[1] - 0.03, at[2] + (j + 0.5) * deep - size[1] / 2)
            lump.slab((wide - 0.015, 0.06, deep - 0.015), middle, colours[(i + j) % len(colours)])
    lump.slab((size[0], 0.16, size[1]), (at[0], at[1] - 0.11, at[2]), SOOT)


def pot(
    lump: Lump,
    at: Point,
    height: float,
    colour: Point,
    kind: str = "jar",
    sides: int = 12,
    degrees: Point = (0, 0, 0),
) -> None:
    """A hollow pot of a kind in POTS. In a lump of glaze it is dipped, with a bare foot and a pale lip."""
    outside, wall = POTS[kind], 0.09 if kind == "bowl" else 0.045
    lip = outside[-1][0]
    inside = [(radius - wall, max(y, 0.14)) for radius, y in outside[:0:-2]]
    profile = [(0, 0), *outside, (lip - wall / 2, 1 + wall / 2), *inside, (0, 0.1)]

    def tint(point: Point) -> Point:
        share = point[1] / height
        if lump.material != "glaze":
            return [channel * (0.8 + 0.3 * share) for channel in colour]
        if share < 0.05:
            return (0.45, 0.24, 0.13)
        return BONE if share > 1.01 else colour

    lump.lathe([(radius * height, y * height) for radius, y in profile], at, tint, sides, degrees)


def table(lump: Lump, size: Point, at: Point) -> None:
    lump.slab((size[0], 0.08, size[2]), (at[0], at[1] + size[1] - 0.04, at[2]), (0.42, 0.25, 0.12))
    for x, z in ((x, z) for x in (-1, 1) for z in (-1, 1)):
        foot = (at[0] + x * (size[0] / 2 - 0.1), at[1] + size[1] / 2 - 0.04, at[2] + z * (size[2] / 2 - 0.1))
        lump.slab((0.09, size[1] - 0.08, 0.09), foot, UMBER)


def eye(lump: Lump, top: Point, radius: float) -> None:
    """The artifact, with its pupil at a point and facing up."""
    x, y, z = top
    lump.ball((radius,) * 3, (x, y - radius, z), BONE, detail=24)
    lump.ball((radius * 0.5, radius * 0.2, radius * 0.5), (x, y - radius * 0.08, z), OCHRE, detail=20)
    lump.ball((radius * 0.26, radius * 0.1, radius * 0.26), (x, y + radius * 0.07, z), SOOT, detail=20)


def save() -> None:
    """Writes the room. Only the meshes that have lightmaps keep their UVs."""
    for mesh in bpy.data.meshes:
        if CHART_PLACES in mesh.uv_layers:
            mesh.uv_layers.remove(mesh.uv_layers[CHART_PLACES])
    export(export_extras=True)

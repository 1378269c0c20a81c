"""What the game's rooms share: custom properties, lamps, sounds and plain walls.

A property that begins with a capital is a component, as docs/blender.md says. Points are glTF's.
"""

import bpy

from clay import BONE, OCHRE, SOOT, UMBER, Colour, Lump, node
from studio import Point, export

PLASTER, STONE, FLAME = (0.55, 0.44, 0.31), (0.27, 0.25, 0.23), (1, 0.62, 0.25)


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


def pot(lump: Lump, at: Point, height: float, colour: Point) -> None:
    def glaze(point: Point) -> Point:
        return BONE if 0.55 < (point[1] - at[1]) / height < 0.68 else colour

    radii = [height * share for share in (0.2, 0.34, 0.4, 0.33, 0.18, 0.24)]
    lump.roll([at, (at[0], at[1] + height, at[2])], radii, glaze, 10)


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
    export(export_texcoords=False, export_extras=True)

"""The child's hands, which carry the toy horse to the bench: `models/make house/carrying_hands`.

They are cupped side by side, with their fingers towards +Z. The horse's origin rests at theirs.
"""

import bmesh
import bpy
from mathutils import Matrix, Vector

from clay import TO_BLENDER, Lump
from house.fittings import mark, save
from house.stage import mixed, shaded
from studio import begin

PALE, SHADE = (0.4, 0.5, 0.68), (0.06, 0.12, 0.3)
# For each finger from the little one out: where it leaves the palm across the hand, its length and its splay.
FINGERS = ((0.02, 0.062, -0.002), (0.044, 0.08, 0.004), (0.069, 0.088, 0.012), (0.093, 0.078, 0.022))


def hand(lump: Lump, side: int) -> None:
    """One hand, with its thumb outwards and a wrist that thins to nothing."""
    lump.ball((0.054, 0.019, 0.06), (side * 0.058, -0.021, -0.005), PALE, (0, 0, side * 6))
    lump.ball((0.026, 0.02, 0.036), (side * 0.087, -0.016, -0.03), PALE)
    for x, length, splay in FINGERS:
        joints = ((0, -0.018, 0.025), (0.5, -0.018, 0.045 + length * 0.45), (1, 0.016, 0.04 + length))
        points = [(side * (x + splay * share), y, z) for share, y, z in joints]
        lump.roll(points, (0.0125, 0.0115, 0.0105, 0.0095), PALE)
        lump.ball((0.0097,) * 3, points[-1], PALE)
    thumb = [(side * 0.09, -0.018, -0.035), (side * 0.13, -0.012, -0.012), (side * 0.155, 0.002, 0.022)]
    lump.roll(thumb, (0.018, 0.0135, 0.0115), PALE)
    lump.ball((0.0117,) * 3, thumb[-1], PALE)
    wrist = [(side * 0.058, -0.024, -0.03), (side * 0.068, -0.034, -0.11), (side * 0.1, -0.04, -0.19)]
    lump.roll([*wrist, (side * 0.11, -0.02, -0.27)], (0.022, 0.026, 0.025, 0.016, 0.003), PALE, 14)


def fuse(hands: bpy.types.Object) -> bpy.types.Mesh:
    """Smooths the pieces into one skin, as a thumb would."""
    hands.modifiers.new("skin", "REMESH").voxel_size = 0.003
    hands.modifiers.new("smooth", "SMOOTH").iterations = 8
    hands.modifiers.new("fewer", "DECIMATE").ratio = 0.07
    return bpy.data.meshes.new_from_object(hands.evaluated_get(bpy.context.evaluated_depsgraph_get()))


def main() -> None:
    begin()
    pieces, skin = Lump(), Lump("glow")
    for side in (-1, 1):
        hand(pieces, side)
    rough = pieces.finish("pieces")
    shape = bmesh.new()
    shape.from_mesh(fuse(rough))
    bpy.data.objects.remove(rough)
    shape.transform(TO_BLENDER.inverted())
    shape.normal_update()
    # What glows has no shading, so that is painted on.
    lit = Vector((0.25, 0.85, 0.45)).normalized()
    tints = {vertex.co[:]: mixed(SHADE, PALE, (0.5 + 0.5 * vertex.normal.dot(lit)) ** 2) for vertex in shape.verts}
    skin.add(shape, lambda at: shaded(tints[at[:]], min(max(1 + (at.z + 0.06) / 0.24, 0.1), 1)), Matrix(), 0)
    mark(skin.finish("hands"), Opacity="Air")
    save()


main()

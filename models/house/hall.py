"""The hall, with its four doors: `models/make house/hall`."""

from attic import door, porter
from clay import BONE, MOSS, OCHRE, SLATE, SOOT, TERRACOTTA, UMBER, Lump
from house.fittings import FLAME, PLASTER, lantern, mark, pot, save, sound, spot, tiles
from studio import begin

DOORS = (("attic", -3.3, MOSS), ("yard", -1.1, OCHRE), ("artifact", 1.1, SLATE), ("cellars", 3.3, TERRACOTTA))


def emblem(lump: Lump, chapter: str, x: float) -> None:
    lump.ball((0.3, 0.3, 0.04), (x, 2.7, -3.88), UMBER, detail=12)
    if chapter == "attic":
        lump.ball((0.16, 0.07, 0.04), (x - 0.02, 2.68, -3.84), BONE)
        lump.roll([(x + 0.08, 2.7, -3.84), (x + 0.13, 2.84, -3.84), (x + 0.21, 2.8, -3.84)], (0.045, 0.03), BONE)
        for side in (-0.11, 0.08):
            lump.ball((0.05, 0.05, 0.03), (x + side, 2.56, -3.83), TERRACOTTA)
    elif chapter == "yard":
        lump.ball((0.15, 0.14, 0.07), (x, 2.67, -3.84), TERRACOTTA)
        lump.ball((0.07, 0.03, 0.02), (x + 0.06, 2.85, -3.83), MOSS, (0, 0, 30))
    elif chapter == "artifact":
        for radii, z, colour in (
            ((0.22, 0.12, 0.04), -3.85, BONE),
            ((0.09, 0.09, 0.03), -3.82, OCHRE),
            ((0.04, 0.04, 0.02), -3.8, SOOT),
        ):
            lump.ball(radii, (x, 2.7, z), colour)
    else:
        lump.roll([(x, 2.5, -3.85), (x - 0.02, 2.7, -3.85), (x + 0.05, 2.92, -3.85)], (0.04, 0.11, 0.07, 0.005), OCHRE)


def main() -> None:
    begin()
    room, trim = Lump(), Lump()
    tiles(room, (10, 8), (0, 0, 0), 1, [(0.42, 0.16, 0.09), (0.5, 0.38, 0.24)])
    room.slab((10.4, 0.2, 12), (0, 3.7, -1.6), (0.3, 0.2, 0.12))
    room.slab((10.4, 3.8, 0.2), (0, 1.8, 4.1), PLASTER)
    room.slab((10.4, 1.6, 0.2), (0, 2.9, -4), PLASTER)
    room.slab((10.4, 0.2, 3), (0, -0.1, -5.5), SOOT)
    room.slab((10.4, 3.8, 0.2), (0, 1.8, -6.6), SOOT)
    for x in (-4.4, -2.2, 0, 2.2, 4.4):
        room.slab((1.18, 2.2, 0.2), (x, 1.05, -4), PLASTER)
        room.slab((0.2, 3.6, 2.5), (x, 1.8, -5.35), SOOT)
        trim.slab((1.0, 0.7, 0.06), (x, 0.35, -3.88), SLATE)
    for z in (-2.6, 0, 2.6):
        trim.slab((10, 0.24, 0.22), (0, 3.5, z), UMBER)
    for side in (-1, 1):
        room.slab((0.2, 3.8, 8.2), (side * 5.1, 1.8, 0), PLASTER)
        trim.slab((0.06, 0.7, 8), (side * 4.98, 0.35, 0), SLATE)
        for shelf, y in enumerate((1.15, 1.9)):
            room.slab((0.45, 0.06, 5), (side * 4.8, y, -0.8), UMBER)
            for i in range(6):
                colour = (TERRACOTTA, OCHRE, SLATE, MOSS)[(i * 3 + shelf + side) % 4]
                pot(
                    trim,
                    (side * 4.78, y + 0.03, -2.9 + 0.8 * i + 0.2 * shelf),
                    0.28 + 0.07 * ((i * 2 + shelf) % 4),
                    colour,
                )
        pot(room, (side * 4.5, 0, -3.3), 0.95, TERRACOTTA)
    for chapter, x, colour in DOORS:
        for side in (-1, 1):
            trim.slab((0.12, 2.15, 0.28), (x + side * 0.57, 1.06, -4), UMBER)
        trim.slab((1.4, 0.14, 0.3), (x, 2.15, -4), UMBER)
        emblem(trim, chapter, x)
        calls = f"call: {sound('knock', caption='Knocking')}, rattle: {sound('rattle')}"
        hinge = door(f"{chapter} door", colour, (x - 0.5, 0, -4), 0)
        mark(hinge, ChapterDoor=f'chapter: "{chapter}", intensity: 260000, {calls}', RigidBody="Kinematic", Solid="Box")
        spot(f"to {chapter}", (x, 1, -5.1), TriggerVolume="half_size: (0.9, 1, 0.3)")
        flame = Lump("glow")
        flame.ball((0.06, 0.11, 0.06), (0, 0, 0), FLAME)
        mark(flame.finish(f"{chapter} done", (x, 3.17, -3.8)), Visibility="Hidden")
    mark(room.finish("room"), Solid="Mesh")
    trim.finish("trim")
    voice = sound("blip0", "blip1", "blip2", config="pitch_spread: 2, volume: 0.6, muffling: 0")
    mark(porter((0, 0, -3.2), 0), Speaker=f'script: "house.yarn", node: "Porter", voice: {voice}', Solid="Hull")
    lantern("lamp", (0, 2.8, -0.4), 3.2e5, 13, 0.6, True)
    spot("start", (0, 0, 2.6))
    spot("echo", (0, 2, 0), ReverbZone="half_size: (6, 3, 6), reverb: (level: 0.3, size: 0.55)")
    save()


main()

"""The hall, with its four doors: `models/make house/hall`.

It is 10 m by 8 m. The chapters' doors are at z = -4, and the front door is at z = 4, behind the start.
"""

from clay import BONE, MOSS, OCHRE, SOOT, TERRACOTTA, UMBER
from house import lightmaps, workshop
from house.fittings import FLAME, light, mark, save, sound, spot
from house.joinery import FACING_UP, barrier, boards, door_frame, door_leaf, plaster, timber
from house.porter import porter
from house.stage import BRASS, OAK, PINE, Clay, Stage, chance, mixed, pack_colours, shaded, steps, varied
from studio import Point, begin

DOORS = (
    ("attic", -3.3, (0.2, 0.36, 0.13)),
    ("yard", -1.1, OCHRE),
    ("artifact", 1.1, (0.12, 0.25, 0.42)),
    ("cellars", 3.3, TERRACOTTA),
)
# The light at the end of the passage behind each door.
BEYOND = {"attic": "#ffd9a0", "yard": "#9dbcff", "artifact": "#9fffe0", "cellars": "#ff7a3c"}
HEIGHT, UPRIGHT = 3.6, (0, 0, 0)


def emblem(lump: Clay, chapter: str, x: float) -> None:
    """A plaque with the horse, an apple, the eye or a flame."""
    lump.ball((0.3, 0.3, 0.04), (x, 2.7, -3.88), UMBER, detail=8)
    if chapter == "attic":
        for side in (-0.11, 0.08):
            lump.rod((x + side, 2.67, -3.84), (x + side, 2.56, -3.84), 0.022, BONE, 5)
        lump.ball((0.16, 0.07, 0.04), (x - 0.02, 2.68, -3.84), BONE, detail=6)
        lump.roll([(x + 0.08, 2.7, -3.84), (x + 0.13, 2.84, -3.84), (x + 0.21, 2.8, -3.84)], (0.045, 0.03), BONE, 5, 6)
        for side in (-0.11, 0.08):
            lump.ball((0.05, 0.05, 0.03), (x + side, 2.56, -3.83), TERRACOTTA, detail=5)
    elif chapter == "yard":
        lump.ball((0.15, 0.14, 0.07), (x, 2.67, -3.84), (0.7, 0.1, 0.05), detail=7)
        lump.ball((0.07, 0.03, 0.02), (x + 0.06, 2.85, -3.83), MOSS, (0, 0, 30), 4)
    elif chapter == "artifact":
        for radii, z, colour in (
            ((0.22, 0.12, 0.04), -3.85, BONE),
            ((0.09, 0.09, 0.03), -3.82, OCHRE),
            ((0.04, 0.04, 0.02), -3.8, SOOT),
        ):
            lump.ball(radii, (x, 2.7, z), colour, detail=7)
    else:
        lump.roll(
            [(x, 2.5, -3.85), (x - 0.02, 2.7, -3.85), (x + 0.05, 2.92, -3.85)], (0.04, 0.11, 0.07, 0.005), OCHRE, 6, 7
        )


def shell() -> None:
    """Makes the walls that stop the player."""
    slabs: list[tuple[Point, Point, Point]] = [((10.4, 0.2, 12), (0, y, -1.6), UPRIGHT) for y in (-0.1, HEIGHT + 0.1)]
    slabs += [((10.4, 3.8, 0.2), (0, 1.8, z), UPRIGHT) for z in (4.1, -6.6)]
    slabs += [((0.2, 3.8, 8.2), (x, 1.8, 0), UPRIGHT) for x in (-5.1, 5.1)]
    for x in (-4.4, -2.2, 0, 2.2, 4.4):
        slabs += [((1.18, 2.2, 0.2), (x, 1.05, -4), UPRIGHT), ((0.2, 3.6, 2.5), (x, 1.8, -5.35), UPRIGHT)]
    slabs.append(((10.4, 1.6, 0.2), (0, 2.9, -4), UPRIGHT))
    mark(barrier(slabs).finish("room"), Solid="Mesh", Visibility="Hidden", Opacity="Air")


def floor(stage: Stage) -> None:
    """Lays worn quarry tiles, with a few pale ones among them."""
    side = 0.5
    for row, z in enumerate(steps(-3.75, 3.75, 15)):
        for x in steps(-5, 5, 20) if row % 2 else steps(-4.75, 4.75, 19):
            colour = varied(mixed((0.4, 0.17, 0.1), (0.48, 0.36, 0.25), chance.random() ** 1.5), 0.15)
            stage.floor.pat((side + 0.004, side + 0.004, 0.018), (x, -0.017, z), colour, FACING_UP)


def ceiling(stage: Stage) -> None:
    """Three great beams on braced posts carry the joists and the boards."""
    with stage.at((0, HEIGHT, 0), 90, 90):
        boards(stage.roof, 8.2, 10.2, (0.42, 0.3, 0.19), 0.4, 5)
    for x in steps(-4.4, 4.4, 8):
        timber(stage.roof, (x, 3.54, -4), (x, 3.54, 4.1), 0.085, OAK)
    for z in workshop.BEAMS:
        timber(stage.roof, (-5.1, 3.33, z), (5.1, 3.33, z), 0.17)
        for side in (-1, 1):
            timber(stage.roof, (side * 4.97, -0.05, z), (side * 4.97, 3.3, z), 0.13)
            timber(stage.roof, (side * 4.95, 2.45, z), (side * 4.05, 3.3, z), 0.09)


def chapter_door(stage: Stage, chapter: str, x: float, colour: Point) -> None:
    """Hangs a door under its emblem, with a dish for the flame that is lit when its chapter is done."""
    with stage.at((x, 0, -3.9)):
        door_frame(stage)
        stage.clay.hoop(0.3, (0, 2.7, 0.03), 0.028, BRASS)
        stage.clay.lathe(((0, 3.02), (0.05, 3.03), (0.1, 3.08), (0, 3.07)), (0, 0, 0.1), BRASS, 8)
    emblem(stage.clay, chapter, x)
    leaf, flame = Clay(), Clay("glow")
    door_leaf(leaf, shaded(colour, 0.72))
    calls = f"call: {sound('knock', caption='Knocking')}, rattle: {sound('rattle')}"
    words = f'chapter: "{chapter}", intensity: 400000, {calls}'
    stage.put(f"{chapter} door", leaf, (x - 0.5, 0, -4), ChapterDoor=words, RigidBody="Kinematic", Solid="Box")
    spot(f"to {chapter}", (x, 1, -5.1), TriggerVolume="half_size: (0.9, 1, 0.3)")
    flame.lathe(((0, 0), (0.05, 0.04), (0.055, 0.09), (0.025, 0.17), (0, 0.25)), (0, 0, 0), FLAME, 7)
    stage.put(f"{chapter} done", flame, (x, 3.07, -3.8), Visibility="Hidden", Flickering="")


def passage(stage: Stage, chapter: str, x: float) -> None:
    """What shows through an open door: a short way, lit in its chapter's colour, to some stairs or an arch."""
    with stage.at((x, 0, -5.25)):
        with stage.at((0, 0, 0), pitch=-90):
            boards(stage.floor, 2, 2.52, OAK, 0.33, 5)
        stage.roof.plank((2.1, 0.1, 2.5), (0, 2.75, -0.05), UMBER)
        for side in (-1, 1):
            with stage.at((side, 0, -0.05), -side * 90):
                stage.walls.pat((2.5, 2.8, 0.01), (0, 1.35, 0), (0.55, 0.46, 0.36))
        stage.walls.pat((2.1, 2.8, 0.01), (0, 1.35, -1.25), (0.55, 0.46, 0.36))
        if chapter == "attic":
            for i in range(11):
                stage.clay.plank((0.9, 0.05, 0.22), (0, 0.23 + 0.23 * i, -0.37 - i * 0.075), varied(PINE))
            for side in (-1, 1):
                stage.clay.plank((0.06, 2.9, 0.24), (side * 0.47, 1.35, -0.74), OAK, (-18, 0, 0))
            stage.glow.pat((0.95, 0.8, 0.004), (0, 2.695, -0.8), (0.6, 0.42, 0.2), (90, 0, 0))
        else:
            with stage.at((0, 0, -1.2)):
                door_frame(stage, 0.9, 1.9)
                tint = [channel * 0.5 for channel in lightmaps.linear(BEYOND[chapter])]
                opening = ((-0.46, 0), (0.46, 0), (0.46, 1.92), (-0.46, 1.92))
                stage.sky.cutout(opening, 0, lambda it: mixed(tint, SOOT, it.y / 1.95))
        stage.point((0.2, 2.4, -0.3), 36000, BEYOND[chapter], 0.2)


def main() -> None:
    begin()
    hall, entrance, beyond = Stage("hall"), Stage("entrance"), Stage("passages")
    shell()
    floor(hall)
    ceiling(hall)
    with hall.at((0, 0, -3.9)):
        plaster(hall, 10, HEIGHT, [(x - 0.56, -0.05, x + 0.56, 2.12) for _, x, _ in DOORS])
    for chapter, x, colour in DOORS:
        chapter_door(hall, chapter, x, colour)
        passage(beyond, chapter, x)
    workshop.dress(hall, entrance)
    voice = sound("blip0", "blip1", "blip2", config="pitch_spread: 2, volume: 0.6, muffling: 0")
    with hall.at((0, 0, -3.2)):
        mark(porter(hall), Speaker=f'script: "house.yarn", node: "Porter", voice: {voice}', Solid="Hull")
    spot("lamp", (0.6, 2.1, -1.4), PointLight=f"{light(2.1e5, 11)}, {lightmaps.ONLY_BAKED}")
    spot("start", (0, 0, 2.6), StrayLight='colour: "#c8ccff", brightness: 130')
    spot("echo", (0, 2, 0), ReverbZone="half_size: (6, 3, 6), reverb: (level: 0.3, size: 0.55)")
    in_hall, in_passages = hall.finish() | entrance.finish(), beyond.finish(0.4)
    lightmaps.bake(
        "hall.png", in_hall, hall.lights + entrance.lights, ambient=(0.018, 0.022, 0.04), bounce=2.4, samples=112
    )
    lightmaps.bake("hall-passages.png", in_passages, beyond.lights)
    pack_colours()
    save()


main()

"""The attic, with its game of hide-and-seek and its toy horse: `models/make house/attic`."""

import math

import bpy

from attic import keepsakes
from clay import OCHRE, UMBER, Lump
from house import garret, lightmaps
from house.covers import covers
from house.fittings import light, mark, save, sound, spot
from house.stage import Stage, pack_colours
from studio import begin

SPOTS = ("trunk", "crates", "chair", "barrel", "drawers")
AMBIENT = (0.012, 0.02, 0.045)


def handprint() -> bpy.types.Object:
    tile = Lump()
    tile.roll([(0, 0, 0), (0, 0.022, 0)], (0.115, 0.12, 0.112), OCHRE, 2, 20)
    tile.ball((0.036, 0.004, 0.04), (0, 0.022, 0.028), UMBER)
    for degrees, length in ((-72, 0.05), (-26, 0.072), (-4, 0.08), (17, 0.075), (40, 0.062)):
        x, z = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
        tile.ball(
            (0.009, 0.004, length / 3), (x * length * 0.9, 0.022, 0.02 + z * length * 0.9), UMBER, (0, -degrees, 0)
        )
    return tile.finish("handprint")


def hide_and_seek() -> None:
    """Makes the four keepsakes, and the game that begins at the doorway."""
    keepsakes()
    things = bpy.data.objects
    mark(
        things["bird"],
        Inspectable='title: "A clay bird", text: "A thumb has pressed each wing. It was a small thumb. It was yours."',
    )
    mark(
        things["music box"],
        Inspectable='title: "A music box", text: "She wound it whenever you hid, so that you would not be afraid."',
    )
    held = "config: (turn: (0.7071, 0, 0, 0.7071), size: 1.05)"
    words = 'title: "A handprint", text: "She said that she would fire it when you came back for the summer."'
    mark(handprint(), Inspectable=f"{words}, config: (turn: (0.7071, 0, 0, 0.7071))")
    spot(
        "drawing",
        (0, 0, 0),
        Inspectable=f'title: "Your drawing", text: "MY HORS, it says on the back. And under that: BEFOR.", {held}',
    )
    greeting = sound("greeting", caption="You came! I'm going to hide. Come and find me!")
    lure = sound("giggle0", "giggle1", "giggle2", caption="A child giggles", config="pitch_spread: 1.5, muffling: 0.3")
    spots = ", ".join(f'"{name}"' for name in SPOTS)
    game = f'spots: [{spots}], keepsakes: ["bird", "music box", "handprint", "drawing"], '
    game += f"greeting: {greeting}, lure: {lure}, scrape: {sound('scrape')}"
    spot("doorway", (0, 1, 2.6), HideAndSeek=game, TriggerVolume="half_size: (0.6, 1, 0.1), once: true")


def toy_horse() -> None:
    """Places the puzzle on the bench, and the cutscene that brings the horse there."""
    sounds = ", ".join(sound(name) for name in ("pick", "refuse", "snap"))
    horse = spot("horse", (0, 0.868, -4.4), Assembly=f'gltf: "horse.glb", shows_body: false, sounds: ({sounds})')
    for side in (-1, 1):
        mark(
            spot(f"zone {side}", (side * 0.43, 0.85, -4.2), (0, side * -14, 0), ScatterZone="half_size: (0.16, 0.18)"),
            horse,
        )
    spot("broken horse", (2.1, 1.425, -4.78))
    beam = 'intensity: 0, color: "#ffe0b2", inner_angle: 0.6, outer_angle: 1.1, shadow_maps_enabled: true'
    spot("lamp", (-0.39, 1.47, -4.3), (-58, -90, 0), SpotLight=beam)
    spot("to the bench", (0, 0, 0), Cutscene='timeline: "attic.cutscene.toml", plays_at_once: false')


def main() -> None:
    begin()
    attic, landing = Stage("attic"), Stage("landing")
    garret.build(attic, landing)
    sliding = covers(attic)
    in_attic, on_landing = attic.finish(1.15), landing.finish()
    # The keepsakes are made afterwards, since they must cast no baked shadows.
    lightmaps.bake("attic.png", in_attic, attic.lights, without=sliding, ambient=AMBIENT, bounce=1.4, samples=112)
    lightmaps.bake("attic-landing.png", on_landing, landing.lights, ambient=AMBIENT, bounce=2.2)
    hide_and_seek()
    toy_horse()
    spot("attic lamp", (0, 2.5, -1), PointLight=f"{light(3.3e5, 10)}, {lightmaps.ONLY_BAKED}")
    spot("start", (0, 0, 5.6), StrayLight='colour: "#ffe8d8", brightness: 190')
    spot("echo", (0, 2, -1), ReverbZone="half_size: (4, 4, 4), reverb: (level: 0.35, size: 0.45, damping: 0.7)")
    pack_colours()
    save()


main()

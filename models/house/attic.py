"""The examples' attic, with its mechanics attached: `models/make house/attic`."""

import math

import bpy

from attic import junk, keepsakes, shell
from clay import OCHRE, UMBER, Lump
from house.fittings import lantern, mark, save, sound, spot
from studio import begin

SPOTS = ("trunk", "crates", "chair", "barrel", "drawers")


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


def main() -> None:
    begin()
    shell()
    junk()
    keepsakes()
    things = bpy.data.objects
    mark(things["room"], Solid="Mesh")
    things["window"].data.materials[0] = bpy.data.materials.new("moon")
    for name in SPOTS:
        mark(things[name], HidingSpot="", Solid="Hull")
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
    lantern("attic lamp", (0, 2.75, -0.4), 2.4e5, 12, 1.1, True)
    lantern("landing lamp", (-1.2, 2.5, 4.6), 4e4, 6, 0.7)
    spot("start", (0, 0, 5.6))
    spot("echo", (0, 2, -1), ReverbZone="half_size: (4, 4, 4), reverb: (level: 0.35, size: 0.45, damping: 0.7)")
    save()


main()

"""Draws the icons of the dialogue example: `models/make icons`."""

import sys
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw

BONE, OCHRE, RED, BLUE = (244, 236, 220), (240, 180, 80), (222, 92, 70), (130, 175, 215)
CLEAR = (0, 0, 0, 0)


def key(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((190, 228, 470, 284), 24, OCHRE)
    for x in (340, 414):
        pen.rounded_rectangle((x, 240, x + 50, 366), 20, OCHRE)
    pen.ellipse((36, 156, 236, 356), OCHRE)
    pen.ellipse((92, 212, 180, 300), CLEAR)


def heart(pen: ImageDraw.ImageDraw) -> None:
    for x in (52, 240):
        pen.ellipse((x, 84, x + 220, 304), RED)
    pen.polygon([(84, 272), (256, 180), (428, 272), (256, 448)], RED)


def question(pen: ImageDraw.ImageDraw) -> None:
    pen.arc((130, 50, 382, 290), 180, 90, BLUE, 64)
    pen.rounded_rectangle((224, 226, 288, 360), 30, BLUE)
    pen.ellipse((130, 138, 194, 202), BLUE)
    pen.ellipse((216, 392, 296, 472), BLUE)


def wave(pen: ImageDraw.ImageDraw) -> None:
    for i, top in enumerate((110, 56, 70, 130)):
        pen.rounded_rectangle((160 + 66 * i, top, 216 + 66 * i, 340), 28, BONE)
    pen.rounded_rectangle((160, 250, 414, 460), 90, BONE)
    pen.line((200, 390, 96, 270), BONE, 62)
    pen.ellipse((65, 239, 127, 301), BONE)


def main() -> None:
    folder = Path(sys.argv[-1])
    folder.mkdir(exist_ok=True)
    icons: list[Callable[[ImageDraw.ImageDraw], None]] = [key, heart, question, wave]
    for draw in icons:
        picture = Image.new("RGBA", (512, 512), CLEAR)
        draw(ImageDraw.Draw(picture))
        picture.resize((128, 128), Image.Resampling.LANCZOS).save(folder / f"{draw.__name__}.png", optimize=True)


main()

"""Makes the examples' sounds: `models/make sounds`.

The spoken lines are Piper's `en_US-ljspeech-medium`, which was trained on Keith Ito's LJ Speech recordings of
Linda Johnson (public domain), played faster to make a child of her. All else is sines and noise.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

RATE = 22_050
RANDOM = numpy.random.default_rng(1)
Samples = numpy.ndarray
LINES = {"greeting": "You came! I'm going to hide. Come and find me!", "mend": "That's my horse. Will you mend him?"}


def clock(seconds: float) -> Samples:
    return numpy.arange(int(seconds * RATE)) / RATE


def through(samples: Samples, peaks: Sequence[tuple[float, float]]) -> Samples:
    """Keeps what is near some pitches, each given with its width."""
    pitches = numpy.fft.rfftfreq(len(samples), 1 / RATE)
    gain = sum(1 / (1 + ((pitches - pitch) / width) ** 2) for pitch, width in peaks)
    return numpy.fft.irfft(numpy.fft.rfft(samples) * gain, len(samples))


def mix(seconds: float, parts: Sequence[tuple[float, Samples]]) -> Samples:
    """What runs past the end goes round to the start, so that a loop has no seam."""
    whole = clock(seconds) * 0
    for start, samples in parts:
        numpy.add.at(whole, (int(start * RATE) + numpy.arange(len(samples))) % len(whole), samples)
    return whole


def struck(pitches: Sequence[float], decay: float) -> Samples:
    t = clock(7 * decay)
    tones = sum(
        numpy.sin(2 * numpy.pi * pitch * t) * numpy.exp(-t * (1 + i) / decay) / (1 + i)
        for i, pitch in enumerate(pitches)
    )
    return (tones + RANDOM.normal(0, 0.3, len(t)) * numpy.exp(-t / 0.002)) * numpy.minimum(t / 0.0005, 1)


def syllable(seconds: float, pitch: float, formants: Sequence[tuple[float, float]], breath: float) -> Samples:
    t = clock(seconds) / seconds
    phase = numpy.cumsum(pitch * (1.08 - 0.2 * t + 0.05 * numpy.sin(numpy.pi * t))) * 2 * numpy.pi / RATE
    cords = sum(numpy.sin(n * phase) / n for n in range(1, int(9000 / pitch))) * ((t - breath) * 8).clip(0, 1)
    return through(cords + RANDOM.normal(0, 0.5, len(t)) * breath, formants) * numpy.sin(numpy.pi * t) ** 0.8


def giggle(count: int, pitch: float) -> Samples:
    vowel, starts = ((520, 160), (2700, 260), (3700, 350)), numpy.cumsum(RANDOM.uniform(0.14, 0.17, count)) - 0.14
    laughs = [syllable(0.13, pitch * (1 + 0.12 * (i == 1) - 0.035 * i), vowel, 0.3) * 0.9**i for i in range(count)]
    return mix(starts[-1] + 0.2, list(zip(starts, laughs, strict=True)))


def scrape() -> Samples:
    t = clock(1.1)
    judder = 0.55 + 0.45 * numpy.sin(2 * numpy.pi * (24 * t - 3 * numpy.cos(numpy.pi * t / 1.1))) ** 3
    return through(RANDOM.normal(0, 1, len(t)) * judder, ((140, 50), (330, 70), (820, 90))) * numpy.sin(
        numpy.pi * t / 1.1
    )


def speak(words: str, speed: float) -> Samples:
    files = [
        hf_hub_download("rhasspy/piper-voices", f"en/en_US/ljspeech/medium/en_US-ljspeech-medium.{end}")
        for end in ("onnx", "onnx.json")
    ]
    sentences = PiperVoice.load(*files).synthesize(words, SynthesisConfig(length_scale=speed))
    said = numpy.concatenate([numpy.pad(own.audio_float_array, (0, RATE // 5)) for own in sentences])
    return numpy.fft.irfft(numpy.fft.rfft(said), int(len(said) / speed))


def main() -> None:
    notes = [1047 * 2 ** (note / 12) for note in (0, 4, 7, 4, 5, 2, -1, 2, 0, -3, -5, -1)]
    sounds = {name: speak(words, 1.33) for name, words in LINES.items()}
    sounds |= {f"giggle{i}": giggle(count, pitch) for i, (count, pitch) in enumerate(((5, 560), (7, 620), (4, 680)))}
    sounds |= {
        f"blip{i}": syllable(0.075, 130, ((low, 90), (high, 140)), 0)
        for i, (low, high) in enumerate(((450, 800), (650, 1150), (400, 1700)))
    }
    sounds |= {
        "scrape": scrape(),
        "pick": struck((1150, 2900), 0.018),
        "refuse": mix(0.5, ((0, struck((260, 610), 0.04)), (0.13, struck((196, 470), 0.05)))),
        "snap": mix(0.9, ((0, struck((620, 1700, 3100), 0.02)), (0.05, 0.35 * struck((1568, 3136), 0.12)))),
        "knock": mix(0.9, [(0.22 * i, struck((150, 340, 720), 0.04)) for i in range(3)]),
        "rattle": mix(0.6, [(at, struck((430, 1900, 3300), 0.018)) for at in (0, 0.06, 0.19, 0.24, 0.4)]),
        "tune": mix(4.8, [(0.4 * i, struck((note, note * 3.01), 0.4)) for i, note in enumerate(notes)]),
    }
    write(sounds)


def write(sounds: dict[str, Samples]) -> None:
    folder = Path(sys.argv[-1])
    folder.mkdir(exist_ok=True)
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.ogg", 0.7 * samples / abs(samples).max(), RATE)


if __name__ == "__main__":
    main()

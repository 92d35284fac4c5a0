"""The effects and the two tunes, as WAV files."""

import functools
import math
import struct

from picture import noise

RATE = 22050
BLOCK_BYTES, BLOCK_SAMPLES = 256, 505

# The step sizes of IMA ADPCM, which stores a sample in four bits.
STEPS = [
    int(word)
    for word in """
    7 8 9 10 11 12 13 14 16 17 19 21 23 25 28 31 34 37 41 45 50 55 60 66 73 80 88 97 107 118 130 143 157 173 190 209
    230 253 279 307 337 371 408 449 494 544 598 658 724 796 876 963 1060 1166 1282 1411 1552 1707 1878 2066 2272 2499
    2749 3024 3327 3660 4026 4428 4871 5358 5894 6484 7132 7845 8630 9493 10442 11487 12635 13899 15289 16818 18500
    20350 22385 24623 27086 29794 32767
    """.split()
]

# A word is a sixth of a bar: a note, "-" to hold it or "." to rest.
SHORE_TUNE = """
    A4 - D5 D5 - E5   F5 - E5 D5 - A4   C5 - E5 G5 - E5   D5 - C5 G4 - -
    A#4 - D5 F5 - G5  A5 - G5 F5 - D5   E5 - F5 G5 F5 E5  E5 - - . . A4
    A5 - A5 A5 G5 F5  C6 - A5 F5 - -    G5 - G5 G5 F5 E5  G5 - E5 C5 - -
    D5 - F5 A#5 - A5  G5 - F5 E5 - C5   D5 - - - - -      . . . . . .
"""
SHORE_CHORDS = "Dm Dm C C A# F C Am F F C C A# C Dm Dm"
BOSS_TUNE = """
    D5 . D5 F5 . D5   G#5 - G5 F5 D5 C5   D5 . D5 F5 . G5   A5 - - . A4 C#5
    D5 . D5 F5 . D5   A#5 - A5 G5 F5 G5   A5 G5 F5 E5 F5 E5   C#5 - E5 A4 - -
"""
BOSS_CHORDS = "Dm Dm A# A Dm Gm A A"

FLUTE, PLUCK, REED, BASS = (1, 0.2, 0.1), (1, 0.45, 0.15), (1, 0, 0.33, 0, 0.18), (1, 0.35)


def hertz(note, semitones=0):
    index = "C C# D D# E F F# G G# A A# B".split().index(note[:-1])
    return 440 * 2 ** ((index + semitones - 9) / 12 + int(note[-1]) - 4)


def envelope(i, count, decay):
    return min(1, i / 60, (count - i) / 300) * math.exp(-decay * i / count)


@functools.cache
def tone(start, end, seconds, harmonics=PLUCK, decay=3.0, volume=0.3):
    cycle = [
        sum(level * math.sin((n + 1) * i * math.tau / 1024) for n, level in enumerate(harmonics)) for i in range(1024)
    ]
    count, phase, samples = int(seconds * RATE), 0.0, []
    for i in range(count):
        phase += (start + (end - start) * i / count) / RATE
        samples.append(volume * envelope(i, count, decay) * cycle[int(phase * 1024) % 1024])
    return samples


@functools.cache
def hiss(seconds, brightness, decay=4.0, volume=0.5):
    count, level, samples = int(seconds * RATE), 0.0, []
    for i in range(count):
        level += (2 * noise(i) - 1 - level) * brightness
        samples.append(volume * envelope(i, count, decay) * level / math.sqrt(brightness))
    return samples


def mix(*parts, length=None):
    """Adds up (first sample, samples). What runs past `length` comes round to the start, as a loop needs."""
    whole = [0.0] * (length or max(start + len(samples) for start, samples in parts))
    for start, samples in parts:
        for i, sample in enumerate(samples, start):
            whole[i % len(whole)] += sample
    return whole


def together(*sounds):
    return mix(*((0, samples) for samples in sounds))


def chime(notes, gap, ring):
    pitches = [hertz(note) for note in notes.split()]
    return mix(*((int(i * gap * RATE), tone(pitch, pitch, ring, volume=0.2)) for i, pitch in enumerate(pitches)))


def music(tune, chords, blocks_a_step, lead, drums):
    step, words, parts = blocks_a_step * BLOCK_SAMPLES, tune.split() + ["."], []

    def play(index, pitch, steps, *voice):
        parts.append((index * step, tone(pitch, pitch, steps * step / RATE, *voice)))

    for index, word in enumerate(words):
        if word not in "-.":
            steps = next(n for n in range(1, len(words)) if words[index + n] != "-")
            play(index, hertz(word), steps, lead, 1.3, 0.15)
            play(index + 2, hertz(word), steps, lead, 2, 0.035)
    for bar, chord in enumerate(chords.split()):
        root, third = chord.rstrip("m"), 3 if chord.endswith("m") else 4
        for beat, semitones in enumerate((0, 7, 12, 12 + third, 12, 7)):
            play(bar * 6 + beat, hertz(root + "3", semitones), 2, PLUCK, 4, 0.06)
        for beat, semitones in ((0, 0), (3, 7)):
            play(bar * 6 + beat, hertz(root + "2", semitones), 3, BASS, 2, 0.16)
            parts.append(((bar * 6 + beat) * step, tone(120, 40, 0.12, (1,), 3, drums)))
        parts.append(((bar * 6 + 3) * step, hiss(0.1, 0.4, 5, drums / 3)))
    return mix(*parts, length=(len(words) - 1) * step)


def to_integers(samples):
    return [round(32767 * max(-1, min(1, sample))) for sample in samples]


def riff(*chunks):
    body = b"WAVE" + b"".join(tag + struct.pack("<I", len(data)) + data for tag, data in chunks)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def plain_wav(samples):
    header = struct.pack("<HHIIHH", 1, 1, RATE, 2 * RATE, 2, 16)
    return riff((b"fmt ", header), (b"data", struct.pack(f"<{len(samples)}h", *to_integers(samples))))


def compressed_wav(samples):
    """IMA ADPCM, a quarter of the size. The samples must fill whole blocks."""
    values, data, index = to_integers(samples), bytearray(), 0
    for start in range(0, len(values), BLOCK_SAMPLES):
        guess, codes = values[start], []
        data += struct.pack("<hH", guess, index)
        for value in values[start + 1 : start + BLOCK_SAMPLES]:
            step = STEPS[index]
            size = min(7, abs(value - guess) * 4 // step)
            change = (step >> 3) + sum(step >> shift for shift in range(3) if size & 4 >> shift)
            codes.append(size + 8 * (value < guess))
            guess = max(-32768, min(32767, guess + (change if value >= guess else -change)))
            index = max(0, min(len(STEPS) - 1, index + (2 * (size - 3) if size > 3 else -1)))
        data += bytes(low + 16 * high for low, high in zip(codes[::2], codes[1::2]))
    header = struct.pack(
        "<HHIIHHHH", 17, 1, RATE, RATE * BLOCK_BYTES // BLOCK_SAMPLES, BLOCK_BYTES, 4, 2, BLOCK_SAMPLES
    )
    return riff((b"fmt ", header), (b"fact", struct.pack("<I", len(values))), (b"data", bytes(data)))


def files():
    effects = {
        "step": hiss(0.05, 0.25, volume=0.2),
        "jump": tone(260, 620, 0.14, REED, 2, 0.18),
        "pearl": chime("A5 D6", 0.06, 0.22),
        "lantern": chime("D5 F5 A5 D6", 0.07, 0.3),
        "stomp": together(tone(420, 70, 0.16, REED), hiss(0.08, 0.5)),
        "hurt": together(tone(380, 110, 0.3, REED, 2), hiss(0.15, 0.6, volume=0.3)),
        "splash": together(hiss(0.5, 0.35), tone(180, 520, 0.12, (1,))),
        "thud": together(tone(110, 30, 0.35, BASS, 3, 0.5), hiss(0.3, 0.06)),
        "roar": together(tone(70, 120, 0.6, REED, 1, 0.25), tone(77, 131, 0.6, REED, 1, 0.2), hiss(0.6, 0.1, 1, 0.25)),
        "choose": chime("D5 A5", 0.05, 0.12),
        "win": chime("D5 F#5 A5 D6 A5 D6 F#6", 0.12, 0.6),
    }
    return {
        **{f"sounds/{name}.wav": plain_wav(samples) for name, samples in effects.items()},
        "music/shore.wav": compressed_wav(music(SHORE_TUNE, SHORE_CHORDS, 9, FLUTE, 0.1)),
        "music/boss.wav": compressed_wav(music(BOSS_TUNE, BOSS_CHORDS, 6, REED, 0.3)),
    }

"""Print the loudness and pitch of raw 16 kHz, 16-bit mono PCM as it arrives on standard input.

arecord -q -t raw -f S16_LE -r 16000 | python examples/stream_stdin.py
"""

import sys

import numpy as np

import pyvoice

SR, HOP = 16000, 160
stream = pyvoice.Stream(SR, ("rms", "pitch"), n_fft=400, hop_length=HOP)


def show(frames: np.ndarray) -> None:
    for rms, pitch in frames.T:
        voice = f"{pitch:5.1f} Hz" if pitch else "unvoiced"
        print(f"{pyvoice.amplitude_to_db(rms):6.1f} dB  {voice}", flush=True)


while data := sys.stdin.buffer.read(2 * HOP):
    show(stream.process(np.frombuffer(data, "<i2", len(data) // 2)))
show(stream.flush())

"""Audio files for the tests: those that are kept, and new ones written through PyAV."""

from fractions import Fraction

import av
import numpy as np

import pyvoice
from tests.support.signals import DATA

AUDIO = DATA / "audio"
AWKWARD = AUDIO / "awkward"
REFERENCE = AUDIO / "reference.wav"


def utterance(sr=16000, times=1):
    """Two seconds, repeated at changing levels."""
    y = pyvoice.load(REFERENCE, sr=sr)[0]
    return np.concatenate([y * (1 - 0.07 * (turn % 7)) for turn in range(times)])


def likeness(y, reference):
    """The highest correlation of the two at any lag."""
    n = len(y) + len(reference)
    products = np.fft.irfft(np.fft.rfft(y, n) * np.fft.rfft(reference, n).conj(), n)
    return products.max() / np.linalg.norm(y) / np.linalg.norm(reference)


def lag(y, reference):
    """Where in `y` the reference fits best."""
    n = len(y) + len(reference)
    return np.fft.irfft(np.fft.rfft(y, n) * np.fft.rfft(reference, n).conj(), n).argmax()


def encoded(path, codec, sr, y=None, *, channels="mono", gap=None, muxing=None, **options):
    """`gap` is a time and so many seconds, which are added to every stamp from that time on."""
    y = utterance(sr) if y is None else y
    with av.open(str(path), "w", container_options=muxing or {}) as output:
        stream = output.add_stream(codec, rate=sr, layout=channels, **options)
        frame = av.AudioFrame.from_ndarray(y[np.newaxis], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = sr, 0, Fraction(1, sr)
        for packet in stream.encode(frame) + stream.encode(None):
            if gap and packet.pts * packet.time_base >= gap[0]:
                packet.pts = packet.dts = packet.pts + round(gap[1] / packet.time_base)
            output.mux(packet)
    return path


def copied(source, path):
    """The same packets in another container."""
    with av.open(str(source)) as original, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(original.streams.audio[0])
        for packet in original.demux():
            if packet.size:
                packet.stream = stream
                output.mux(packet)
    return path


def video(path, codec, sr, sound_starts, seconds):
    """Black pictures from time 0, and the utterance from later."""
    with av.open(str(path), "w") as output:
        pictures = output.add_stream("flv" if path.suffix == ".flv" else "mpeg4", rate=5)
        pictures.codec_context.width = pictures.codec_context.height = 32
        sound = output.add_stream(codec, rate=sr, layout="mono")
        packets = []
        for number in range(5 * seconds):
            picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), "rgb24")
            picture.pts = number
            packets += pictures.encode(picture)
        frame = av.AudioFrame.from_ndarray(utterance(sr)[np.newaxis], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = sr, sound_starts * sr, Fraction(1, sr)
        packets += pictures.encode(None) + sound.encode(frame) + sound.encode(None)
        output.mux(sorted(packets, key=lambda packet: packet.pts * packet.time_base))
    return path

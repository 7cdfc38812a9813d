import gc

import librosa.display
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import pyvoice
from tests.support.signals import noise


def picture(draw, library):
    figure = Figure((4, 3), dpi=50)
    canvas, ax = FigureCanvasAgg(figure), figure.add_axes((0.25, 0.25, 0.7, 0.7))
    draw(library.display, ax)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def assert_same_picture(draw):
    np.testing.assert_array_equal(picture(draw, pyvoice), picture(draw, librosa))


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (9, {}),
        (33, {"x_axis": "time", "y_axis": "linear", "sr": 16000}),
        (33, {"x_axis": "time", "y_axis": "log", "hop_length": 9000, "n_fft": 65}),
        (33, {"x_axis": "time", "y_axis": "fft_note", "hop_length": 10**5, "cmap": "gray"}),
        (33, {"x_axis": "time", "y_axis": "hz", "hop_length": 10**7, "vmin": 0}),
        (20, {"x_axis": "s", "y_axis": "mel", "fmax": 8000, "htk": True}),
        (30, {"x_axis": "ms", "y_axis": "cqt_hz", "fmin": 80, "tuning": 0.2}),
        (18, {"x_axis": "frames", "y_axis": "cqt_note", "key": "Eb:maj", "unicode": False}),
        (24, {"x_axis": "lag", "y_axis": "chroma", "bins_per_octave": 24, "key": "F#:min"}),
        (6, {"x_axis": "m", "y_axis": "tonnetz", "x_coords": np.arange(30) ** 2}),
        (30, {"x_axis": "time", "y_axis": "s"}),
    ],
)
def test_specshow(rows, options):
    data = noise(rows, 30) + 0.3 * (rows % 2)
    assert_same_picture(lambda display, ax: display.specshow(data, ax=ax, **options))


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((3000,), {"max_points": 200}),
        ((2, 3001), {"max_points": 200, "color": "red", "alpha": 0.5, "offset": 2, "axis": "ms"}),
        ((3000,), {"max_points": 200, "transpose": True}),
        ((300,), {"marker": ".", "where": "mid", "sr": 100}),
    ],
)
def test_waveshow(shape, options):
    assert_same_picture(lambda display, ax: display.waveshow(noise(*shape), ax=ax, **options))


def test_zooming_shows_the_samples_even_if_the_result_was_dropped():
    y, ax = noise(50000), Figure().gca()
    pyvoice.display.waveshow(y, sr=1000, max_points=500, ax=ax)
    gc.collect()
    ax.set_xlim(30, 30.4)
    times, samples = ax.lines[0].get_data()
    assert ax.lines[0].get_visible()
    assert not ax.collections[0].get_visible()
    assert times[0] < 30 < 30.4 < times[-1]
    np.testing.assert_array_equal(samples, y[np.round(times * 1000).astype(int)])


def test_pyplot_gets_the_image_and_a_refused_axis_draws_nothing():
    pyplot.switch_backend("agg")
    figure = pyplot.figure()
    with pytest.raises(pyvoice.ParameterError, match="'tempo' is not supported"):
        pyvoice.display.specshow(noise(4, 4), y_axis="tempo")
    assert not figure.axes
    with pytest.warns(UserWarning, match="complex"):
        mesh = pyvoice.display.specshow(noise(4, 4) * 1j)
    assert pyplot.colorbar().mappable is mesh
    pyplot.close(figure)

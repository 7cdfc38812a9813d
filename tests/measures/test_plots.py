import numpy as np
import pytest

from pyvoice.plot import figures
from tests.support.learning import run
from tests.support.signals import EXAMPLES
from tests.support.voices import SPEAKERS, held_vowel


def test_formants_are_drawn_at_their_times_and_frequencies():
    y = np.concatenate([held_vowel(speaker).samples for speaker in ("man, hod", "man, heed")])
    figure = figures.of_clip(y, ["formants", "pitch"], 16000, start=1.2, end=1.7, fmax=4000)
    ax, pitch = figure.axes
    assert (*ax.get_xlim(), *ax.get_ylim()) == pytest.approx((1.2, 1.7, 0, 4000))
    assert pitch.get_xlim() == pytest.approx((1.2, 1.7))
    assert [line.get_label() for line in ax.lines] == ["F1", "F2", "F3", "F4"]
    drawn = [np.median(line.get_ydata()) for line in ax.lines]
    assert drawn == pytest.approx(SPEAKERS["man, heed"][0], rel=0.03, abs=30)
    assert np.median(ax.lines[0].get_xdata()) == pytest.approx(1.45, abs=0.02)


@pytest.mark.parametrize("ending", ["png", "svg", "pdf", "jpg"])
def test_only_a_picture_of_ours_is_replaced(tmp_path, ending):
    output = tmp_path / f"picture.{ending}"
    command = ("plot", EXAMPLES / "male.flac", "-o", output, "--kind", "pitch", "--end", 0.5)
    output.write_bytes(b"a holiday")
    assert "--force" in run(*command, status=1).output
    assert output.read_bytes() == b"a holiday"
    run(*command, "--force")
    run(*command)


@pytest.mark.parametrize("times", [("--start", 2, "--end", 1), ("--start", 99), ("--start", -1)])
def test_a_stretch_without_sound_is_refused(tmp_path, times):
    result = run("plot", EXAMPLES / "male.flac", "-o", tmp_path / "a.png", *times, status=1)
    assert "start" in result.output or "offset" in result.output

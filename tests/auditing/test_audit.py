import html.parser
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

import pyvoice
from pyvoice.auditing import figures
from pyvoice.corpus.facts import clip_facts, duplicate_groups, follows_label
from pyvoice.extraction.bandwidth import bandwidth_hz
from tests.support.corpora import SR, run, voices, write
from tests.support.signals import vowel

MARKUP = """<img src=x onerror="document.title='run'"><script>document.title='run'</script>"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def narrowed(y):
    low = pyvoice.resample(y, orig_sr=SR, target_sr=8000)
    return pyvoice.resample(low, orig_sr=8000, target_sr=SR)


def stretches(y, n):
    """Different clips of one voice."""
    return [y[1000 * i : 3 * SR + 4000 * i] for i in range(n)]


def listed(rows):
    """A manifest of (samples, label, speaker, site), and its files."""
    for i, (y, *_) in enumerate(rows):
        soundfile.write(f"{i}.wav", y, SR)
    cells = [(f"{i}.wav", *rest) for i, (_, *rest) in enumerate(rows)]
    pd.DataFrame(cells, columns=["path", "gender", "speaker", "site"]).to_csv(
        "list.csv", index=False
    )
    return "list.csv"


@pytest.fixture
def corpus():
    """Two women and two men. The last has the wrong label."""
    women, men = (stretches(y, 6) for y in voices())
    rows = [(y, "F", "ann" if i < 4 else "bea", "north") for i, y in enumerate(women)]
    rows += [(men[0], "M", "cy", "north"), (men[1], "F", "dan", "south")]
    return listed(rows)


def test_the_command_and_its_files(corpus):
    result = run("audit", corpus, "-o", "out/new", "--by", "site", "--by", "Gender", "-j1")
    assert result.stdout.startswith("The model labels 50.0 % of the speakers, 75.0 % of the clips")
    clips, speakers = (pd.read_csv(f"out/new/{name}.csv") for name in ("clips", "speakers"))
    assert list(clips.columns[:6]) == ["path", "label", "speaker", "site", "predicted", "p_female"]
    answers = [pyvoice.predict(path) for path in clips["path"]]
    assert clips["p_female"].tolist() == [round(found.p_female, 4) for found in answers]
    assert speakers[["speaker", "label", "site", "predicted", "n_clips"]].to_numpy().tolist() == [
        ["ann", "female", "north", "female", 4],
        ["bea", "female", "north", "female", 2],
        ["cy", "male", "north", "male", 1],
        ["dan", "female", "south", "male", 1],
    ]
    assert pd.read_csv("out/new/disagreements.csv")["path"].tolist() == ["7.wav"]

    summary = json.loads(Path("out/new/summary.json").read_text())
    seconds = clips.groupby("predicted")["speech_seconds"].sum()
    time = summary["shares"]["speaking_time"]["female"]
    assert time["share"] == pytest.approx(seconds["female"] / seconds.sum())
    assert time["interval"][0] < time["share"] < time["interval"][1]
    assert summary["score"]["clips"]["balanced_accuracy"] == pytest.approx((6 / 7 + 1) / 2)
    assert summary["score"]["speakers"]["accuracy"] == 0.75
    south = summary["by"]["site"]["south"]["shares"]["speakers"]["male"]
    assert south == {"n": 1, "share": 1.0, "interval": None}
    assert list(summary["by"]["Gender"]) == ["female", "male"]


def test_in_a_notebook(corpus):
    found = pyvoice.audit(pd.read_csv(corpus))
    assert found.to_pandas().shape == (8, len(found.clips[0]))
    assert found.to_pandas("speakers")["speaker"].tolist() == ["ann", "bea", "cy", "dan"]
    assert len(repr(found)) < 100
    assert len(found._repr_html_()) < 2000
    with pytest.raises(pyvoice.CorpusError, match="no column 'age'; there are path, label"):
        pyvoice.audit(corpus, by="age")


def test_an_audit_can_be_audited_and_resumes(corpus):
    calls = iter(range(5, -99, -1))
    with pytest.raises(ZeroDivisionError):
        pyvoice.audit(corpus, output="out", on_clip=lambda: 1 / next(calls))
    resumed = pyvoice.audit(corpus, output="out")
    assert resumed.run.n_resumed >= 5
    assert resumed.clips == pyvoice.audit(corpus).clips
    again = pyvoice.audit(resumed.to_pandas()).clips[0]
    assert again["source_predicted"] == again["predicted"] == "female"


def test_disagreements_come_surest_first():
    woman, _ = voices()
    noisy = woman[: SR // 2] + 0.03 * np.random.default_rng(0).standard_normal(SR // 2)
    rows = [(y, "m", "", "") for y in (noisy, woman, woman[:SR], narrowed(woman)[SR:])]
    found = pyvoice.audit(listed(rows))
    sureness = [row["confidence"] for row in found.disagreements]
    assert len(set(sureness)) > 2
    assert sureness == sorted(sureness, reverse=True)
    assert (found.speakers, found.summary["shares"]["speakers"]) == ([], None)


def test_what_spoils_a_corpus():
    woman, man = voices()
    clips = [
        (woman, ""),
        (np.full(SR, 0.1), "silent"),
        (0.1 * np.random.default_rng(0).standard_normal(SR), "no_speech"),
        (np.clip(20 * man[SR:], -1, 1), "clipped"),
        (0.3 * np.clip(20 * woman[SR:], -1, 1), "clipped"),
        (woman, "duplicate"),
        (0.5 * woman, "duplicate"),
        (np.r_[man, woman], "mixed"),
        (narrowed(man[: 3 * SR]), "narrow_band"),
    ]
    found = pyvoice.audit(listed([(y, "f", f"s{i}", "") for i, (y, _) in enumerate(clips)]))
    assert [row["problems"] for row in found.clips] == [problem for _, problem in clips]
    assert found.clips[6]["duplicate_of"] == "0.wav"
    assert found.summary["problems"]["duplicates_across_speakers"] == 1
    assert "2 clipped, 2 duplicated, 1 with mixed voices" in str(found)


def test_mixed_voices_share_their_speaking_time():
    soundfile.write("both.wav", np.concatenate(voices()), SR)
    found = pyvoice.audit("both.wav", output="out")
    ((_, course),) = found.courses()
    assert [label for label, _ in itertools.groupby(filter(None, course))] == ["female", "male"]
    assert "Who speaks when" in Path("out/report.html").read_text()
    assert "of the clips" not in str(found)
    time = found.summary["shares"]["speaking_time"]
    apart = [pyvoice.predict(y, SR).speech_seconds for y in voices()]
    assert time["female"]["share"] == pytest.approx(apart[0] / sum(apart), abs=0.05)


@pytest.mark.parametrize("fact", ["rate", "codec", "bandwidth"])
def test_a_format_that_follows_the_label(fact):
    Path("d/female").mkdir(parents=True), Path("d/male").mkdir()
    for i, (woman, man) in enumerate(zip(*(stretches(y, 4) for y in voices()), strict=True)):
        soundfile.write(f"d/female/{i}.wav", woman, SR)
        if fact == "rate":
            soundfile.write(f"d/male/{i}.wav", man, 17000)
        else:
            name, y = (f"{i}.flac", man) if fact == "codec" else (f"{i}.wav", narrowed(man))
            soundfile.write(f"d/male/{name}", y, SR)
    found = pyvoice.audit("d")
    assert list(found.summary["problems"]["follows_label"]) == [fact]
    assert f"The {fact} follows the label" in str(found)


def test_a_format_that_differs_by_chance_does_not_follow_the_label():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(12), 50)
    labels = np.where(speakers % 2, "female", "male").tolist()
    draws = (rng.integers(2, size=12)[speakers].tolist() for _ in range(100))
    assert (
        sum(bool(follows_label(codecs, labels, list(map(str, speakers)))) for codecs in draws) <= 2
    )


def test_copies_in_another_codec_and_steady_sounds():
    woman, man = voices()
    soundfile.write("0.wav", woman, SR), soundfile.write("1.wav", man, SR)
    soundfile.write("2.mp3", woman, SR)
    soundfile.write("3.flac", pyvoice.resample(man, orig_sr=SR, target_sr=44100), 44100)
    for i in (4, 5):
        soundfile.write(f"{i}.wav", vowel(SR, seed=i, sr=SR), SR)
        soundfile.write(f"{i + 2}.wav", np.zeros(SR), SR)
    assert duplicate_groups(clip_facts(pyvoice.corpus.open("."))) == [[0, 2], [1, 3]]


@pytest.mark.parametrize("n_repeats", [4, 9])
def test_recordings_that_only_begin_alike_are_no_copies(n_repeats):
    woman, man = voices()
    for name, ending in (("a.wav", man[:64000]), ("b.wav", woman[:64000])):
        soundfile.write(name, np.r_[np.tile(woman, n_repeats), ending], SR)
    shutil.copy("a.wav", "c.wav")
    assert duplicate_groups(clip_facts(pyvoice.corpus.open("."))) == [[0, 2]]


@pytest.mark.parametrize(
    ("true_sr", "sr"), [(8000, 16000), (8000, 48000), (22050, 44100), (16000, 16000)]
)
def test_true_bandwidth(true_sr, sr):
    noise = np.random.default_rng(0).standard_normal(true_sr).astype(np.float32)
    assert (
        0.93
        <= bandwidth_hz(pyvoice.resample(noise, orig_sr=true_sr, target_sr=sr), sr) / (true_sr / 2)
        <= 1
    )
    assert bandwidth_hz(np.cumsum(noise), true_sr) == true_sr / 2  # dull, but not cut off


@pytest.mark.parametrize("n_speakers", [200, 5000])
def test_intervals_are_by_speaker(n_speakers):
    """A hundred clips of one person say no more about the share than one does."""
    amounts = [{"ab"[i % 4 > 0]: 100} for i in range(n_speakers)]
    low, high = figures._shares(amounts, ["a", "b"], "n")["a"]["interval"]
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(0.25 * 0.75 / n_speakers), rel=0.15)


def test_a_few_speakers_of_one_label_do_not_rule_out_the_other():
    shares = figures._shares([{"a": 50}] * 3, ["a", "b"], "n")
    assert shares["a"]["interval"] == pytest.approx([0.292, 1], abs=1e-3)
    assert shares["b"]["interval"] == pytest.approx([0, 0.708], abs=1e-3)


def test_nothing_but_silence_and_failures():
    soundfile.write("quiet.wav", np.zeros(SR), SR)
    write({"bad.wav": "not audio"})
    result = run("audit", ".", "-o", "out", "--by", "label", "-j1")
    assert (result.exit_code, result.stdout.startswith("No speech was found.")) == (1, True)
    assert "bad.wav" in Path("out/report.html").read_text()
    assert "no clip could be read" in run("audit", "bad.wav").stderr


def test_a_model_of_your_own(table, manifest):
    model = pyvoice.train(table, "lda", features="mfcc", cv=2)
    found = pyvoice.audit(manifest, model, output="out")
    expected = [model.predict(clip.audio[0].file).label for clip in pyvoice.corpus.open(manifest)]
    assert [row["predicted"] for row in found.clips] == expected
    assert list(found.summary["shares"]["clips"]) == model.labels


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.attributes = [], [], set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.texts.append(text)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.slow
def test_the_report_in_a_browser_keeps_names_as_text():
    name = "<svg onload=document.title='run'>.wav"
    woman, man = voices()
    soundfile.write(name, woman, SR), soundfile.write("m.wav", man, SR)
    rows = [
        (name, "m", MARKUP, MARKUP),
        (name, MARKUP, "b", "=1+1"),
        ("m.wav", "m", "c", ""),
        (MARKUP, "", "", ""),
    ]
    pd.DataFrame(rows, columns=["path", "label", "speaker", MARKUP]).to_csv("<i>.csv", index=False)
    pyvoice.audit("<i>.csv", by=MARKUP, output="out")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile", *offline]
    command = ["chromium", *options, "--dump-dom", Path("out/report.html").absolute().as_uri()]
    page = Page(subprocess.run(command, capture_output=True, text=True, timeout=120).stdout)
    assert page.texts.count("Audit of <i>.csv") == 2  # the title, unchanged, and the heading
    assert {MARKUP, name} <= set(page.texts)
    assert not {"script", "img", "i", "link"} & set(page.tags)
    assert not {"src", "href", "onload", "onerror"} & page.attributes
    assert page.tags.index("svg") < page.tags.index("table") < page.tags.index("h2")
    assert "'=1+1" in Path("out/clips.csv").read_text()


@pytest.mark.slow
def test_real_speech():
    manifest = (
        Path(os.environ.get("PYVOICE_SPEECH", "none")).with_name("speech-extra") / "manifest.csv"
    )
    if not manifest.exists():
        pytest.skip("there is no speech-extra beside PYVOICE_SPEECH")
    found = pyvoice.audit(manifest, n_jobs=-1)
    speakers = found.to_pandas("speakers")
    assert (speakers["label"] == speakers["predicted"]).mean() >= 0.97
    # CREMA-D has three recordings under two emotions each.
    copies = {row["path"] for row in found.clips if row["duplicate_of"]}
    assert {f"cremad/{n}.ogg" for n in ("1006_TIE_NEU", "1013_WSI_SAD", "1017_IWW_FEA")} <= copies
    assert len(copies) < 10

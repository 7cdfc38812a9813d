import numpy as np
import pytest

import pyvoice
from pyvoice.corpus import work
from tests.support.corpora import extract, identities, stereo_wav, table, wav, write

MANIFEST = 'path,label,speaker,note\nclips/a.wav,female,007,\nclips/é b.wav,male,8,"x, y"\n'


@pytest.fixture(autouse=True)
def _clips(_in_an_empty_folder):
    write({"data/clips/a.wav": wav(1), "data/clips/é b.wav": wav(2)})


@pytest.mark.parametrize(
    "saved",
    [
        MANIFEST,
        MANIFEST.encode("utf-8-sig"),
        MANIFEST.encode("cp1252"),
        MANIFEST.replace(",", "\t").replace("x\t", "x,").encode("utf-16"),
        "sep=;\r\n" + MANIFEST.replace(",", ";").replace("x;", "x,").replace("\n", "\r\n"),
        MANIFEST.replace("\n", "\r"),
        "Audio,,\n" + MANIFEST,
        MANIFEST.replace("path,label", "Path, LABEL ").replace("/", "\\"),
        'My "best clips,,\n\n' + MANIFEST.replace("\n", ",,\n,,,\n"),
        MANIFEST.replace("female", " F").replace("male", "Male."),
        MANIFEST.replace("label,speaker", "Gender,speaker_id"),
        MANIFEST.replace("007,\n", "007\npath,label,speaker,note\n"),
    ],
)
def test_as_people_save_them(saved):
    write({"data/list.csv": saved})
    assert extract("data/list.csv").exit_code == 0
    assert table().columns == {
        "path": ["clips/a.wav", "clips/é b.wav"],
        "label": ["female", "male"],
        "speaker": ["007", "8"],
        "note": ["", "x, y"],
    }


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("recording,label\nclips/a.wav,f\n", "no row has a column named 'path'"),
        ("path,label\nclips/a,b.wav,f\n", "line 2: more cells"),
        ("title\npath,label\n,f\n", "line 3: there is no path"),
        ('path,label\nclips/a.wav,"f\nclips/a.wav,m\n', "check the quotes"),
        ("path,label,Label\nclips/a.wav,f,m\n", "two columns are named 'label'"),
        ("path,mel_3\nclips/a.wav,1\n", "column 'mel_3'"),
        ("path,start\nclips/a.wav,Monday\n", "line 2: start is 'Monday'"),
        ("path,start,end\nclips/a.wav,2,1\n", "ends before it begins"),
        ("path,channel\nclips/a.wav,1\n", "channel"),
        ("path\n", "holds no audio"),
        ("path\nC:\\clips\\a.wav\n", "Windows drive"),
        ("path\nclips\n", "not a plain file"),
    ],
)
def test_unclear_ones_name_the_cause(saved, cause):
    write({"data/list.csv": saved})
    result = extract("data/list.csv")
    assert (result.exit_code, cause in result.output) == (1, True), result.output


def test_other_labels_are_kept_and_counted():
    labels = ["non-binary", "trans female", "male/female", "Other", "", "0", "M"]
    write({"data/list.csv": "path,label\n" + "".join(f"clips/a.wav,{label}\n" for label in labels)})
    assert (
        "1 non-binary, 1 trans female, 1 male/female, 1 Other, 1 without one"
        in extract("data/list.csv").output
    )
    assert table().columns["label"] == [*labels[:-1], "male"]


def test_accents_in_another_normal_form():
    write({"data/list.csv": "path\nclips/e\u0301 b.wav\n"})
    (clip,) = pyvoice.corpus.open("data/list.csv")
    assert clip.audio[0].file.name == "é b.wav"


def test_accents_in_either_form_are_one_label_and_one_speaker():
    rows = "clips/a.wav,col\u00e8re,Zo\u00eb\nclips/a.wav,cole\u0300re,Zoe\u0308\n"
    write({"data/list.csv": "path,label,speaker\n" + rows})
    assert {who[1:] for who in identities("data/list.csv")} == {("colère", "Zoë")}


@pytest.mark.parametrize(
    ("encoding", "speaker", "note"),
    [
        ("cp1252", "Sprecher Ä", "Größe geprüft, très clair"),
        ("cp1251", "Иванова", "женский голос"),
        ("cp932", "田中さん", "女性の声です"),
    ],
)
def test_the_encodings_of_excel_on_windows(encoding, speaker, note):
    plain = f"clips/a.wav;f;x;{1000 * 'y'}\n" * 400
    text = f"path;label;speaker;note\n{plain}clips/a.wav;m;{speaker};{note}\n"
    write({"data/list.csv": text.encode(encoding)})
    *_, last = pyvoice.corpus.open("data/list.csv")
    assert (last.speaker, last.metadata["note"]) == (speaker, note)


@pytest.mark.parametrize(
    "saved",
    [
        "path,start,end,channel\nx.wav,0.1,0.2,0\nx.wav,0.2,,1\n",
        "path;Start;End;Channel\nx.wav;0,1;0,2;A\nx.wav;0,2;0,3;B\n",
        "path,start_time,end_time,channel\nx.wav,0:00.1,0:00:00.20,left\nx.wav,2E-1,-1,1.0\n",
        "path,offset,duration,channel\nx.wav,0.1,0.1,0\nx.wav,0.2,0.1,1\n",
    ],
)
def test_stretches_and_channels(saved):
    write({"data/x.wav": stereo_wav(), "data/list.csv": saved})
    assert extract("data/list.csv").exit_code == 0
    left, right = (pyvoice.load(wav(seed), sr=None)[0] for seed in (1, 2))
    expected = pyvoice.Extractor().batch([left[1600:3200], right[3200:]], 16000)
    np.testing.assert_array_equal(table().features, expected)


def test_the_cuts_of_a_recording_share_one_opening(monkeypatch):
    opened, cutter = [], work.Cutter
    monkeypatch.setattr(work, "Cutter", lambda *given: opened.append(given) or cutter(*given))
    rows = "".join(f"clips/a.wav,{i / 100},{i / 100 + 0.05}\n" for i in range(20))
    write({"data/list.csv": "path,start,end\n" + rows})
    assert (extract("data/list.csv").exit_code, len(table()), len(opened)) == (0, 20, 1)


def test_a_duration_alone_or_a_kind_of_channel_only_describes():
    write({"data/list.csv": "path,duration,channel\nclips/a.wav,0.1,telephone\n"})
    assert extract("data/list.csv").exit_code == 0
    np.testing.assert_array_equal(table().features[0], pyvoice.extract(wav(1)))

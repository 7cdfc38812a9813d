import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import pyvoice
from pyvoice.feature import dominant_frequency, dominant_statistics
from tests.support.corpora import archived, extract, identities, stereo_wav, table, tgz, wav, write


def test_plain_folders():
    write(
        {"d/b.WAV": wav(), "d/a/c.mp3": wav(), "d/._b.WAV": "", "d/notes.md": "", "d/f/e.wav": ""}
    )
    os.symlink("..", "d/a/up")
    assert identities("d") == [("d/b.WAV", "", ""), ("d/a/c.mp3", "", ""), ("d/f/e.wav", "", "")]
    assert pyvoice.corpus.open("d").notes[0] == "Skipped 1 not named like audio, such as d/notes.md"


def test_label_folders():
    names = [
        "d/test/F/1.wav",
        "d/test/M/2.wav",
        "d/train/Female/anna/x/3.wav",
        "d/train/male/4.wav",
        "d/train/other/5.wav",
    ]
    write(dict.fromkeys(names, ""))
    expected = [("female", ""), ("male", ""), ("female", "anna"), ("male", ""), ("other", "")]
    assert identities("d") == [(name, *who) for name, who in zip(names, expected, strict=True)]
    assert identities("d/train/male") == [(names[3], "male", "")]


def common_voice(rows):
    header = "client_id\tpath\tsentence\tup_votes\tdown_votes\tage\tgender\tlocale\n"
    lines = [f's{i}\t{i}.mp3\t"He said\t2\t{row}\ttr\n' for i, row in enumerate(rows)]
    write({"cv/tr/validated.tsv": header + "".join(lines), "cv/tr/train.tsv": header + lines[0]})
    write({f"cv/tr/clips/{i}.mp3": wav(i) for i in range(min(len(rows), 9))})


def test_common_voice():
    genders = [
        "male",
        "female_feminine",
        "male_masculine",
        "other",
        "",
        "intersex",
        "transgender",
        "non-binary",
        "do_not_wish_to_say",
    ]
    common_voice([f"0\tfourties\t{gender}" for gender in genders])
    assert extract("cv").exit_code == 0
    columns = table().columns
    assert columns["label"] == ["male", "female", "male", *genders[3:]]
    first = [columns[name][0] for name in ("path", "speaker", "sentence", "age")]
    assert first == ["cv/tr/clips/0.mp3", "s0", '"He said', "fourties"]
    assert extract("cv/tr/train.tsv").exit_code == 0
    assert table().columns["path"] == ["0.mp3"]


def test_filtering_and_balancing():
    rows = Counter(
        {
            "0\tteens\tmale": 30,
            "0\tteens\tfemale": 5,
            "0\tfifties\tmale": 8,
            "0\tfifties\tfemale": 9,
        }
    )
    rows.update(
        {
            "0\teighties\tfemale": 3,
            "1\tteens\tfemale": 4,
            "0\t\tmale": 2,
            "0\tteens\tother": 6,
            "0\tteens\t": 1,
        }
    )
    common_voice(list(rows.elements()))
    trusted = pyvoice.corpus.filtered(pyvoice.corpus.open("cv"))
    assert trusted.labels == {"male": 38, "female": 17}

    def drawn(**options):
        return [
            (c.metadata["age"], c.label, int(c.speaker[1:]))
            for c in pyvoice.corpus.balanced(trusted, **options)
        ]

    groups = [(age, label) for age in ("teens", "fifties") for label in ("male", "female")]
    assert Counter(clip[:2] for clip in drawn()) == dict.fromkeys(groups, 5)
    assert Counter(clip[:2] for clip in drawn(per_group=7)) == dict.fromkeys(groups[2:], 7)
    assert drawn() == drawn(seed=0) == sorted(drawn(), key=lambda clip: clip[2]) != drawn(seed=1)
    assert {clip[2] for seed in range(60) for clip in drawn(seed=seed)} == set(range(52))
    assert "leaves none" in extract("cv", "--filter", "--per-group", "99").output


def test_librispeech():
    speakers = ";7 | M | comment\n19   | F | dev | 25.1 | A\n60 | M | dev | 20 | |CBW|Simon\n"
    names = [
        "ls/dev/19/198/19-198-0.flac",
        "ls/dev/19/227/19-227-0.flac",
        "ls/dev/60/1/60-1-0.flac",
        "ls/dev/7/1/7-1-0.flac",
    ]
    write(
        {
            "ls/SPEAKERS.TXT": speakers,
            "ls/dev/19/198/19-198.trans.txt": "",
            **dict.fromkeys(names, ""),
        }
    )
    who = [("female", "19"), ("female", "19"), ("male", "60"), ("", "7")]
    expected = [(name, *identity) for name, identity in zip(names, who, strict=True)]
    assert identities("ls") == identities("ls/dev") == expected
    assert next(iter(pyvoice.corpus.open("ls"))).metadata == {"subset": "dev", "chapter": "198"}


def test_kaldi_never_runs_a_command():
    write({"egs/audio/a b.wav": wav(1, seconds=1), "b.wav": wav(2)})
    write({"egs/data/test/wav.scp": f"a audio/a b.wav\r\nb {Path.cwd()}/b.wav\n\nc touch ran |\n"})
    write(
        {"egs/data/test/utt2spk": "a s1\nb s2\nu1 s1\n", "egs/data/test/spk2gender": "s1 f\ns2 m\n"}
    )
    result = extract("egs/data/test")
    assert (result.exit_code, "never run" in result.output, Path("ran").exists()) == (
        1,
        True,
        False,
    )
    assert [table().columns[name] for name in ("label", "utterance")] == [
        ["female", "male"],
        ["a", "b"],
    ]

    write({"egs/data/test/segments": "u1 a 0.25 0.75\nu2 a 0.5 -1\nu3 z 0 1\nu4 a 5 6\n"})
    result = extract("egs/data/test")
    assert "not in wav.scp" in result.output
    assert "past the end" in result.output
    y, sr = pyvoice.load("egs/audio/a b.wav", sr=None)
    expected = pyvoice.Extractor().batch([y[4000:12000], y[8000:]], sr)
    np.testing.assert_array_equal(table().features, expected)
    assert table().columns["speaker"] == ["s1", ""]


SUBMISSIONS = {
    "anna-20100102-abc": {
        "etc/README": b"User Name: x\r\nGender: [female];\r\nAge Range: Adult\r\n"
        b"Pronunciation dialect: British English"
    },
    "anonymous-20090101-x": {"etc/readme": "Sex: Männlich\nAge range: youth".encode("latin-1")},
    "anonymous-20090102-y": {},
    "bo_b-20110101": {"etc/README": "Gender: Männlich;".encode()},
    "eve-20120101-z": {"etc/README": b"Gender: Weiblich"},
    "kim-20120101-z": {"etc/README": b"Gender: Please Select"},
}


def voxforge(packed):
    for seed, (name, files) in enumerate(SUBMISSIONS.items()):
        kind = "flac" if name.startswith("eve") else "wav"
        files = {
            f"{kind}/b.{kind}": wav(seed + 9, 1.5),
            f"{kind}/a.{kind}": wav(seed, 0.5 if "kim" in name else 1.1),
            **files,
        }
        if "kim" in name:
            files["wav/b.wav"] = b""
        named = {f"{name}/{member}": contents for member, contents in files.items()}
        write(
            {f"vf/{name}.tgz": tgz(named)} if packed else {f"vf/{k}": v for k, v in named.items()}
        )


@pytest.mark.parametrize("packed", [False, True])
def test_voxforge(packed):
    voxforge(packed)
    result = extract("vf")
    assert (result.exit_code, "b.wav is empty" in result.output) == (1, True)
    columns = {name: cells[::2] for name, cells in table().columns.items()}
    assert columns["label"] == [
        "female",
        "male",
        "not_specified",
        "male",
        "female",
        "Please Select",
    ]
    assert columns["speaker"] == ["anna", *list(SUBMISSIONS)[1:3], "bo_b", "eve", "kim"]
    assert columns["age"][:3] == ["Adult", "Youth", "Unknown"]
    assert (columns["pronunciation"][:2], columns["date"][0]) == (["British", "Other"], "20100102")
    np.testing.assert_array_equal(table().features[0], pyvoice.extract(wav(0, 1.1)))


def test_pooling_per_submission():
    voxforge(packed=True)
    result = extract("vf", "--per-submission")
    assert (result.exit_code, "kim-20120101-z is left out: only 3" in result.output) == (0, True)
    assert table().columns["path"] == list(SUBMISSIONS)[:5]
    clips = [pyvoice.load(data, sr=None)[0] for data in (wav(0, 1.1), wav(9, 1.5))]
    pooled = np.concatenate([dominant_frequency(y, sr=16000) for y in clips])
    np.testing.assert_array_equal(table().features[0], np.float32(dominant_statistics(pooled)))
    assert (
        "only the 'dominant' family"
        in extract("vf", "--per-submission", "--features", "mel").output
    )


def test_bad_archives_write_nothing_and_cost_only_themselves():
    members = {
        "../../wav/up.wav": wav(),
        "/wav/root.wav": wav(),
        "x/wav/link.wav": Path("../../../own.wav"),
    }
    write({"own.wav": wav(), "vf/odd-20100101.tgz": tgz(members), "vf/page.tgz": "<html>"})
    write(
        {
            "vf/cut.tgz": tgz({"c/wav/a.wav": wav(), "c/wav/b.wav": wav(1)})[:-4000],
            "vf/none-20100101.tgz": tgz({"a": b""}),
        }
    )
    before = set(Path().rglob("*"))
    output = extract("vf").output
    assert all(f"{name}.tgz: is a damaged archive" in output for name in ("cut", "page"))
    assert "none-20100101.tgz: has no audio" in output
    assert (
        {"root.wav", "up.wav"}
        <= {Path(path).name for path in table().columns["path"]}
        <= {"a.wav", "root.wav", "up.wav"}
    )
    assert set(Path().rglob("*")) - before == {Path("out.csv"), Path("out.csv.json")}


@pytest.mark.parametrize("name", ["cmu_us_slt_arctic", "an4"])
def test_etc_beside_wav_is_not_enough_for_voxforge(name):
    clips = [f"d/{label}/{who}/{name}/wav/1.wav" for label, who in (("female", "a"), ("male", "b"))]
    write(dict.fromkeys(clips, ""))
    write({clip.replace("wav/1.wav", "etc/README"): "A Festvox voice" for clip in clips})
    write({f"d/male/b/{name}/wav/deeper/2.wav": ""})
    assert [who for _, *who in identities("d")] == [["female", "a"], ["male", "b"], ["male", "b"]]


def test_voxforges_user_names_and_misspelt_key():
    for name in ("john_smith-20100101-abc", "john_doe-20100101-abc", "jean-luc-20100101"):
        write(
            {f"vf/{name}/wav/a.wav": "", f"vf/{name}/etc/README": "Pronunication dialect: Indian"}
        )
    found = [(c.speaker, c.metadata["pronunciation"]) for c in pyvoice.corpus.open("vf")]
    assert found == [(user, "Indian") for user in ("jean-luc", "john_doe", "john_smith")]


def test_libritts_also_as_it_is_downloaded():
    files = {
        "LibriTTS/dev/19/198/19_198_000000_000002.wav": b"",
        "LibriTTS/SPEAKERS.txt": b"19 | F | dev\n",
    }
    write(files)
    archived("dev.tar.gz", files)
    for source in ("LibriTTS", "LibriTTS/dev/19", "dev.tar.gz"):
        (clip,) = pyvoice.corpus.open(source)
        assert (clip.label, clip.speaker, clip.metadata["chapter"]) == ("female", "19", "198")


def test_common_voice_spontaneous_speech():
    rows = "client_id\taudio_id\taudio_file\ttranscription\tgender\n"
    rows += 'u\t1\ta.mp3\t"So\tfemale_feminine\n'
    write({"sps/ss-corpus-en.tsv": rows, "sps/audios/a.mp3": wav()})
    assert identities("sps") == [("sps/audios/a.mp3", "female", "u")]
    assert extract("sps/ss-corpus-en.tsv").exit_code == 0


def test_kaldis_archives_and_channels():
    stereo = stereo_wav()
    write({"k/wav.ark": b"u1 " + wav(1) + b"u2 " + stereo})
    write({"k/wav.scp": f"u1 wav.ark:3\nu2 wav.ark:{6 + len(wav(1))}\nu3 wav.ark:4\n"})
    assert "is not where a WAV file begins" in extract("k").output
    np.testing.assert_array_equal(table().features, pyvoice.Extractor().batch([wav(1), stereo]))
    write({"k/segments": "a u2 0 -1 0\nb u2 0 -1 B\n"})
    assert extract("k").exit_code == 0
    np.testing.assert_array_equal(table().features, pyvoice.Extractor().batch([wav(1), wav(2)]))


def test_label_folders_in_other_words():
    write(
        dict.fromkeys(["d/Males/1.wav", "d/women/2.wav", "words/man/1.wav", "words/map/2.wav"], "")
    )
    assert [label for _, label, _ in identities("d")] == ["male", "female"]
    assert [label for _, label, _ in identities("words")] == ["", ""]


def test_any_folders_as_labels():
    names = [
        "e/test/angry/al/1.wav",
        "e/test/sad/al/2.wav",
        "e/train/angry/3.wav",
        "e/train/sad/4.wav",
    ]
    write(dict.fromkeys(names, wav()))
    assert "If folders such as angry/ are the labels, add --folder-labels" in extract("e").output
    assert extract("e", "--folder-labels").exit_code == 0
    assert table().columns["label"] == ["angry", "sad"] * 2
    assert table().columns["speaker"] == ["al", "al", "", ""]


@pytest.mark.parametrize("prefix", ["take", "mic", ""])
def test_folders_under_both_labels_are_not_speakers(prefix):
    write({f"d/{label}/{prefix}{i}/a.wav": "" for label in ("female", "male") for i in range(3)})
    corpus = pyvoice.corpus.open("d")
    assert (corpus.has_speakers, "not taken for speakers" in corpus.notes[0]) == (False, True)


def test_one_name_under_both_labels_is_two_people():
    people = ["female/alex", "female/eve", "female/ida", "male/alex", "male/bo", "male/cy"]
    write({f"d/{who}/a.wav": "" for who in people})
    speakers = [speaker for *_, speaker in identities("d")]
    assert speakers == ["female/alex", "eve", "ida", "male/alex", "bo", "cy"]


def test_a_loop_of_links_or_an_unreadable_folder_fails_alone(monkeypatch):
    def scandir(path):
        if Path(path).name == "locked":  # chmod would not stop root
            raise PermissionError(13, "Permission denied")
        return allowed(path)

    write({"d/a.wav": wav(), "d/locked/b.wav": wav(), "d/z/c.wav": wav()})
    os.symlink("loop", "d/loop")
    allowed = os.scandir
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        corpus = pyvoice.corpus.open("d")
    failures = pyvoice.corpus.extract_table(corpus, "out.csv").failures
    assert table().columns["path"] == ["d/a.wav", "d/z/c.wav"]
    assert failures[0].endswith("d/locked: cannot be read (Permission denied)")
    assert "d/loop: cannot be read" in failures[1]


def test_the_endings_of_broadcasts_and_video():
    names = [f"d/a.{ending}" for ending in ("flv", "m2ts", "mpg", "ts")]
    write(dict.fromkeys(names, ""))
    assert [path for path, *_ in identities("d")] == names

"""The commands in the manual, run on stand-ins for the files that they name."""

import glob
import re
import shlex
import shutil

import pytest

import pyvoice
from tests.support.corpora import archived
from tests.support.learning import buzz_corpus, run
from tests.support.signals import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Added so that each takes a moment.
SMALLER = {
    "select": "--iterations 1 --population 4 -j1",
    "evaluate": "--iterations 1 --population 4 -j1",
    "train": "--iterations 1 --population 4 --cv 2 -j1",
    "plot": "--iterations 1 --population 4 -j1",
    "study": "--help",  # tests/studies/test_studies.py runs them
    "download": "--help",
    "extract": "-j1",
    "audit": "-j1",
}


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text().replace("\\\n", ""), re.DOTALL)
    lines = [line for block in blocks for line in re.split(r"\n| && ", block)]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("pyvoice ")]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(EXAMPLES, folder / "examples")
    for name in ("call.m4a", "call.wav", "meeting.mp3"):
        shutil.copy(EXAMPLES / "male.flac", folder / name)
    for name in ("speech/nonspeech", "pyvoice/model"):
        (folder / name).mkdir(parents=True)
    manifest = buzz_corpus(folder / "speech", seconds=2.4)
    manifest.write_text(manifest.read_text().replace("s0,c0", "s0,speechocean762_children"))
    shutil.copy(folder / "speech/0.wav", folder / "speech/nonspeech")
    corpus, rows = pyvoice.corpus.open(manifest), ["client_id\tpath\tgender\tage"]
    for clip in corpus:
        submission = f"voxforge/{clip.speaker}-20100101-abc"
        (folder / submission / "etc").mkdir(parents=True, exist_ok=True)
        (folder / submission / "etc/README").write_text(f"Gender: {clip.label}\n")
        for place in (
            f"recordings/{clip.label}/{clip.speaker}",
            f"{submission}/wav",
            "cv-corpus/tr/clips",
        ):
            (folder / place).mkdir(parents=True, exist_ok=True)
            shutil.copy(clip.audio[0].file, folder / place)
        rows.append(f"{clip.speaker}\t{clip.path}\t{clip.label}\ttwenties")
    archived(str(folder / "shards/0.tar"), {"a.flac": (EXAMPLES / "male.flac").read_bytes()})
    (folder / "cv-corpus/tr/validated.tsv").write_text("\n".join(rows))
    for name in ("features.csv", "features.parquet"):
        pyvoice.corpus.extract_table(corpus, folder / name)
    rows = [
        f"{i % 2 + i / 99},{'fm'[i % 2]},u{i},{'teens' if i < 2 else 'adult'}\n" for i in range(20)
    ]
    (folder / "voice.csv").write_text("pitch,gender,user,age\n" + "".join(rows))
    return folder


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands(page, files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "copy"))
    for command in commands(page):
        extra = SMALLER.get(command[0], "") + " --set steps=1" * ("voice_net" in command)
        words = [found for word in command for found in sorted(glob.glob(word)) or [word]]
        run(*words, *extra.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(), re.MULTILINE)
            plain = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in plain]

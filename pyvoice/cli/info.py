"""`pyvoice info`"""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

import pyvoice
from pyvoice._base.text import cell_text, printable
from pyvoice.errors import ParameterError

Facts = dict[str, Any]
_MOST_ITEMS_SHOWN = 12


def _of_build() -> None:
    build = pyvoice.build_info()
    click.echo(f"pyvoice {build.version}")
    click.echo(f"instruction set: {build.isa}")
    click.echo(f"available, for PYVOICE_ISA: {', '.join(build.available_isas)}")


def _of_model(path: Path) -> Facts:
    model = pyvoice.load_model(path)
    extractor = getattr(model, "extractor", None)
    return {
        "kind": "model",
        "classifier": model.classifier,
        "labels": model.labels,
        **{name: model.scores.get(name) for name in ("balanced_accuracy", "interval", "protocol")},
        "features": getattr(model, "feature_names", None),
        "extractor": extractor and extractor.settings,
        "source_rates": getattr(model, "source_rates", None),
        "notes": model.notes,
    }


def _of_table(path: Path) -> Facts:
    table = pyvoice.corpus.read_table(path)
    return {
        "kind": "feature table",
        "rows": len(table),
        "labels": dict(Counter(filter(None, table.columns["label"])).most_common()),
        "speakers": len(set(table.columns["speaker"]) - {""}),
        "columns": list(table.columns),
        "features": table.schema.feature_names,
        "extractor": table.schema.extractor,
        "source_rates": sorted(set(table.source_sr.tolist())),
        "pyvoice_version": table.schema.pyvoice_version,
    }


def _of_foreign_table(path: Path) -> Facts:
    from pyvoice.corpus.foreign import read_cells
    from pyvoice.corpus.labels import LABEL_COLUMNS

    cells = read_cells(path, LABEL_COLUMNS)
    return {"kind": "table", "rows": len(cells.places), "columns": list(cells.columns)}


def _of_corpus(path: Path) -> Facts:
    corpus = pyvoice.corpus.open(path)
    return {
        "kind": "corpus",
        "clips": len(corpus),
        "labels": {label: n for label, n in corpus.labels.most_common() if label},
        "speakers": len({clip.speaker for clip in corpus} - {""}),
        "columns": corpus.columns,
        "notes": corpus.notes,
    }


def _of_audio(path: Path) -> Facts:
    from pyvoice.audio.facts import describe

    facts = describe(path)
    return {
        "kind": "audio",
        "container": facts.container,
        "codec": facts.codec,
        "sample_rate": facts.sr,
        "channels": facts.channels,
        "seconds": facts.seconds,
        "tracks": facts.n_tracks,
        "warning": facts.warning,
    }


def _facts(path: Path) -> Facts:
    from pyvoice.corpus import layouts, tables
    from pyvoice.model.archive import is_model_file

    if not path.exists():
        raise ParameterError(f"{path} does not exist")
    if path.suffix == ".pvmodel" or is_model_file(path):
        return _of_model(path)
    if path.suffix.lower() == ".npz" or tables.is_table(path):
        return _of_table(path)
    if layouts.is_one_recording(path):
        return _of_audio(path)
    return _of_corpus(path) if layouts.lists_audio(path) else _of_foreign_table(path)


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items() if item is not None)
    if not isinstance(value, list):
        return cell_text(value)
    if len(value) > _MOST_ITEMS_SHOWN:
        return f"{len(value)}, from {value[0]} to {value[-1]}"
    return ", ".join(map(cell_text, value))


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a file.")
def info(files: tuple[Path, ...], as_json: bool) -> None:
    """Describe models, tables, corpora or audio files; or without any, this installation."""
    if not files and as_json:
        click.echo(json.dumps(pyvoice.build_info()._asdict()))
    elif not files:
        _of_build()
    for path in files:
        facts = _facts(path)
        if as_json:
            click.echo(json.dumps({"path": click.format_filename(path), **facts}))
            continue
        lines = [f"{path}: {facts.pop('kind')}"]
        lines += [f"  {k.replace('_', ' ')}: {_as_text(v)}" for k, v in facts.items() if v]
        click.echo(printable("\n".join(lines)))

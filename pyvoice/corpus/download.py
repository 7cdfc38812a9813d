"""Fetching VoxForge's archives, one at a time. They are never unpacked."""

import errno
import gzip
import os
import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from time import sleep
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import Request, urlopen

from pyvoice import __version__
from pyvoice._base.checks import real
from pyvoice.corpus.places import ARCHIVE_ERRORS
from pyvoice.errors import CorpusError, ParameterError

VOXFORGE_INDEX = (
    "http://www.repository.voxforge1.org/downloads/SpeechCorpus/Trunk/Audio/Main/16kHz_16bit/"
)

_TRIES = 4
_TIMEOUT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 600
_MOST_INDEX_BYTES = 64 << 20
_PLAIN_NAME = re.compile(r"[^.\x00-\x1f/\\:][^\x00-\x1f/\\:]{0,200}")


@dataclass
class Downloads:
    n_fetched: int = 0
    n_present: int = 0
    failures: list[str] = field(default_factory=list)


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [value for name, value in attrs if (tag, name) == ("a", "href") and value]


def _get(url: str, first_byte: int = 0) -> HTTPResponse:
    headers = {"User-Agent": f"pyvoice/{__version__}"}
    if first_byte:
        headers["Range"] = f"bytes={first_byte}-"
    request = Request(quote(url, safe="%/:=&?~+!$,;'@()*[]"), headers=headers)
    response: HTTPResponse = urlopen(request, timeout=_TIMEOUT_SECONDS)
    return response


def _listed(index: str, failures: list[str]) -> dict[str, str]:
    """Each archive's URL by its file name."""
    if not index.lower().startswith(("http://", "https://")):
        raise ParameterError(f"{index} is not an http or https address")
    links = _Links()
    try:
        with _get(index) as response:
            index = response.url
            links.feed(response.read(_MOST_INDEX_BYTES).decode(errors="replace"))
    except (OSError, HTTPException, ValueError) as error:
        raise CorpusError(f"{index} cannot be read: {error}") from None

    archives: dict[str, str] = {}
    for link in links.found:
        with suppress(ValueError):  # not a URL at all
            url = urlsplit(urljoin(index, link))._replace(fragment="")
            name = unquote(url.path.rpartition("/")[2])
            if not name.lower().endswith((".tgz", ".tar.gz")):
                continue
            if url[:2] != urlsplit(index)[:2] or not _PLAIN_NAME.fullmatch(name):
                failures.append(f"{link!r}: not a plain file name on the index's own server")
            elif archives.setdefault(name, url.geturl()) != url.geturl():
                failures.append(f"{link!r}: another link has the same file name")
    if not archives:
        raise CorpusError(f"{index} links to no .tgz archive on its own server")
    return archives


def _is_whole(path: Path) -> bool:
    """By gzip's checksum, which also shows if the file changed between two parts."""
    try:
        with gzip.open(path) as contents:
            return contents.seek(0, os.SEEK_END) > 0
    except ARCHIVE_ERRORS:
        return False


def _fetch_rest(url: str, part: Path) -> None:
    if part.is_symlink():
        part.unlink()
    try:
        with _get(url, part.stat().st_size if part.exists() else 0) as response:
            with part.open("ab" if response.status == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
                shutil.copyfileobj(response, file)
                file.flush()
                os.fsync(file.fileno())
            if response.length:
                raise ConnectionError(f"the connection ended {response.length} bytes early")
    except HTTPError as error:
        error.close()
        if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # all of it was here already
            raise
    if not _is_whole(part):
        part.unlink(missing_ok=True)
        raise ConnectionError("what came is not a whole gzip archive")


def _fetch(url: str, path: Path, pause_seconds: float) -> str:
    """Why it failed, or an empty string."""
    part, wait = path.with_name(f".{path.name}.part"), pause_seconds
    for attempt in range(1, _TRIES + 1):
        sleep(wait)
        wait = pause_seconds * 4**attempt
        try:
            _fetch_rest(url, part)
            os.replace(part, path)
            return ""
        except HTTPError as error:
            problem = str(error)
            if (
                error.code < HTTPStatus.INTERNAL_SERVER_ERROR
                and error.code != HTTPStatus.TOO_MANY_REQUESTS
            ):
                break
            if (asked := error.headers.get("Retry-After", "")).isdecimal():
                wait = max(wait, min(int(asked), _LONGEST_WAIT_SECONDS))
        except (OSError, HTTPException) as error:
            if getattr(error, "errno", None) in (
                errno.ENOSPC,
                errno.EDQUOT,
                errno.EROFS,
                errno.EACCES,
            ):
                raise  # every later archive would fail too
            problem = str(error)
    return problem


def download_voxforge(
    folder: str | os.PathLike[str],
    url: str = VOXFORGE_INDEX,
    *,
    pause_seconds: float = 1.0,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> Downloads:
    """Fetch into `folder` each archive that the index page at `url` links to on its own server.

    Archives that are there already are left alone, and half-fetched ones are continued. A file gets
    its final name only once its checksum holds. `progress` wraps the list of names, as tqdm does.
    """
    if not 0 <= real("pause_seconds", pause_seconds) <= _LONGEST_WAIT_SECONDS:
        raise ParameterError(f"pause_seconds={pause_seconds} is out of range; use 0 to 600")
    folder, downloads = Path(folder), Downloads()
    archives = _listed(url, downloads.failures)
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in archives if not (folder / name).is_file()]
    downloads.n_present = len(archives) - len(missing)
    for name in progress(missing):
        if problem := _fetch(archives[name], folder / name, pause_seconds):
            downloads.failures.append(f"{name}: {problem}")
        else:
            downloads.n_fetched += 1
    return downloads

"""Listing audio files."""

import os
from collections.abc import Iterable
from itertools import islice

_ENDINGS = ("aac", "au", "flac", "m4a", "mp3", "ogg", "wav")


def find_files(
    directory: str | os.PathLike[str],
    *,
    ext: str | Iterable[str] | None = None,
    recurse: bool = True,
    case_sensitive: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> list[str]:
    """The sorted, absolute paths of the audio files in a folder, but for hidden ones.

    Parameters
    ----------
    directory : path
        One that does not exist has no files.
    ext : str or several, optional
        Endings without the dot; by default aac, au, flac, m4a, mp3, ogg and wav.
    recurse : bool
        Whether to search the folders inside it too.
    case_sensitive : bool
        Whether an ending's case must match.
    limit, offset : int
        At most `limit` paths are returned, from the one at `offset`.

    Examples
    --------
    >>> len(pyvoice.util.find_files("examples", ext="flac"))
    2
    """
    if ext is None:
        ext = _ENDINGS
    fold = str if case_sensitive else str.lower
    endings = tuple(fold(f".{ending}") for ending in ([ext] if isinstance(ext, str) else ext))
    folders = os.walk(os.path.abspath(os.path.expanduser(directory)))
    paths = [
        os.path.join(folder, name)
        for folder, _, names in islice(folders, None if recurse else 1)
        for name in names
        if fold(name).endswith(endings) and not name.startswith(".")
    ]
    return sorted(paths)[offset:][:limit]

"""The exceptions that pyvoice raises."""


class Error(Exception):
    """The root of all pyvoice errors."""


class ParameterError(Error, ValueError):
    """An argument is invalid or not supported."""


class AudioFileError(Error):
    """A file holds no audio that can be decoded."""


class CorpusError(Error):
    """A manifest or folder cannot be read as a list of clips."""


class StreamError(Error, RuntimeError):
    """A stream was used after its flush, or by two threads at once."""

"""The exceptions that pyvoice raises."""


class Error(Exception):
    """The root of all pyvoice errors."""


class ParameterError(Error, ValueError):
    """An argument is invalid or not supported."""


class AudioFileError(Error):
    """A file holds no audio that can be decoded."""


class CorpusError(Error):
    """A corpus or a feature table cannot be read, fetched or written."""


class ModelError(Error):
    """A model file cannot be read or written."""


class StreamError(Error, RuntimeError):
    """A stream was used after its flush, or by two threads at once."""


class MissingExtraError(Error, ImportError):
    """An optional package is not installed."""

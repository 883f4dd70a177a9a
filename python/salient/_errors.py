"""Exceptions and warnings."""


class Error(Exception):
    """Something that salient could not do."""


class UsageError(Error, ValueError):
    """A question or a value that is wrong, whatever the state of the files."""


class MissingFileError(Error, FileNotFoundError):
    """A file, a folder or an index that is not there."""


class Note(UserWarning):
    """Something to know about an answer, such as a word of the query that was ignored."""


# The exception for each Fault of a reply.
FAULTS: dict[str, type[Exception]] = {"": Error, "usage": UsageError, "missing": MissingFileError, "keyword": TypeError}

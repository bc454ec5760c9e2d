"""What simdb raises, and warns of."""

import os
import sys
import warnings

from ._decode import Json


class Error(Exception):
    """Any failure of simdb. `details` is the server's whole account, such as the column at which a filter is wrong."""

    def __init__(self, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.details = details or {}

    def __str__(self) -> str:
        return str(self.args[0])  # which a KeyError would put in quotes


class InputError(Error, ValueError):
    """An argument or a record is bad."""


class FilterError(InputError):
    """A `where` cannot be read, or names a field that no record has."""


class PatternError(InputError):
    """A SMARTS pattern cannot be read."""


class NotFoundError(Error, KeyError):
    """No record or job has that id."""


class ConflictError(Error):
    """A record has changed since it was read."""


class SchemaError(Error):
    """Graphs, options or a model do not fit what the first load fixed."""


class NoModelError(Error):
    """The request needs a model, and there is none for it."""


class TooFewPairsError(Error):
    """There is too little to train on."""


class ReadOnlyError(Error):
    """A write was asked of a database that is open for reading."""


class LockedError(Error):
    """Another process has the folder open. There may be one writer, or any number of readers."""


class NotDatabaseError(Error):
    """The path holds something else."""


class NewerFormatError(Error):
    """A database or a model needs a later version of simdb."""


class CorruptError(Error):
    """The database is damaged. The shell's `salvage` recovers what is left."""


class DiskError(Error, OSError):
    """The server's disk has failed, or is full."""


class ClosedError(Error):
    """The database has been closed, or its server is stopping."""


class UnreachableError(Error, ConnectionError):
    """The server does not answer, or its answer was cut off. A write may or may not have been made."""


class DeniedError(Error):
    """The server wants its token, or does not answer to this name."""


class LimitError(Error):
    """The request is past a limit of the server."""


class BusyError(Error):
    """The server has no room just now. Nothing was done, and the call can be repeated."""


class CanceledError(Error):
    """Someone has cancelled the job."""


class DeadlineError(Error, TimeoutError):
    """The time ran out before there was any answer."""


class UnsupportedError(Error):
    """The server is of a version that does not know the request."""


class Notice(UserWarning):
    """The call succeeded, but left something out: records were rejected or renamed, or the time ran out."""


_KINDS: dict[str, type[Error]] = {
    "denied": DeniedError,
    "limit": LimitError,
    "busy": BusyError,
    "read_only": ReadOnlyError,
    "not_found": NotFoundError,
    "conflict": ConflictError,
    "label_options": SchemaError,
    "schema": SchemaError,
    "no_model": NoModelError,
    "too_few_pairs": TooFewPairsError,
    "locked": LockedError,
    "not_database": NotDatabaseError,
    "newer_format": NewerFormatError,
    "corrupt": CorruptError,
    "io": DiskError,
    "closed": ClosedError,
    "unavailable": UnreachableError,
    "canceled": CanceledError,
    "deadline_exceeded": DeadlineError,
    "unsupported": UnsupportedError,
}


def error_of(failure: Json) -> Error:
    """Returns the exception for an `error`, `skipped` or `rejected` of the protocol."""
    kinds = [kind for name, kind in _KINDS.items() if name in failure.get("kinds", ())]
    other = FilterError if "filter" in failure else PatternError if "pattern" in failure else InputError
    return (kinds[0] if kinds else other)(failure["message"], failure)


def notify(message: str) -> None:
    """Issues a Notice, from the line that called this package."""
    package, frame, level = os.path.dirname(__file__) + os.sep, sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, Notice, stacklevel=level)

"""The exceptions of marianwrap. Each message names the file, the cause and the cure."""


class MarianwrapError(Exception):
    """Base of every error raised on purpose."""


class InputError(MarianwrapError):
    """A file, option or recipe that the user can correct. The command line exits with 2."""


class MarianError(MarianwrapError):
    """Marian is missing, or it aborted."""


class StorageError(MarianwrapError):
    """A disk is full, or something that marianwrap stored is damaged."""

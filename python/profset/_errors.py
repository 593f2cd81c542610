"""What profset raises. A file that cannot be read or written raises the usual `OSError`."""


class ProfsetError(Exception):
    """The base of profset's own exceptions. The message is the command line's."""


class InputError(ProfsetError, ValueError):
    """The data is broken or ambiguous, or the request does not fit it."""


class UsageError(ProfsetError, ValueError):
    """The options are wrong whatever the data is."""


class TooLargeError(ProfsetError):
    """The request would pass a stated limit or the machine's memory."""

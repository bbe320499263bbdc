"""The errors that reach the user as a message, without a traceback."""


class TabiyaError(Exception):
    """The work could not be done. Commands exit with status 1."""


class InputError(TabiyaError, ValueError):
    """A call, a configuration or an input file is wrong. Commands exit with status 2."""

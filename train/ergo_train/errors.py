"""The one exception that the command line reports without a traceback."""


class UserError(Exception):
    """Bad input or set-up. The message names the cause."""

"""The error that users see."""


class CozybotError(Exception):
    """There can be no verdict. The message names the cause and is shown without a traceback."""

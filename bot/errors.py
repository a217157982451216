"""The errors that users see."""


class CozybotError(Exception):
    """There can be no verdict. The message names the cause and is shown without a traceback."""


class LimitError(CozybotError):
    """Input is past a stated limit. Where a chart is the cause, this becomes a finding."""

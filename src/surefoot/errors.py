"""The one error type that users see."""


class SurefootError(Exception):
    """Bad input or a missing prerequisite. The message names the cause and, where known, the remedy."""


def brief(error: BaseException) -> str:
    """Another library's error, cut to one short line."""
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 200 else text[:200] + "..."

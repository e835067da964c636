"""The one exception that langfilter raises on purpose."""


class LangfilterError(ValueError):
    """A mistake that the user can mend. The message names the cause and the fix."""

"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A setting, file or argument cannot be used. The message names it and says what is allowed."""

"""The errors that are the user's to fix."""


class InputError(ValueError):
    """A setting, file or argument cannot be used. The message names it and says what is allowed."""


class ChangedError(InputError):
    """A file or the code is not what the run was planned with, so nothing may be stored under the planned hashes."""

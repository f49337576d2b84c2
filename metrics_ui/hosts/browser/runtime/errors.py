"""The one exception of a build."""


class BuildError(Exception):
    """The site could not be built. The message says what is missing and what to do."""

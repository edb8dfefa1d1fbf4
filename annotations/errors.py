class LagerError(Exception):
    """A problem that the user can fix. Commands and pages show its message as it is, with no traceback."""

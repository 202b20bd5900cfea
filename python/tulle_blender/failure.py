"""What ends a job early."""


class Failure(Exception):
    """Its text is for the artist, and names the cause."""


class Cancelled(Exception):
    """The artist stopped the job."""

"""An exception for each way in which the C library fails."""


class Error(Exception):
    """The base of all that tulle raises."""


class BadInputError(Error, ValueError):
    """An argument or a file is wrong. Nothing was changed."""


class StaleHandleError(Error):
    """The object was removed, or its world closed."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or the device."""


class DeviceError(Error):
    """The device is absent, or an OpenCL call or a kernel's build failed."""


class OutputError(Error, OSError):
    """A file could not be written."""


class NotFiniteError(Error, ArithmeticError):
    """The step blew up. The world is as it was before the step."""


class StoppedError(Error):
    """A plug-in asked for that."""

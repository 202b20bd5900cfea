"""A cloth and soft-body solver on OpenCL. Units are SI, Y is up, and angles are in degrees.

`tulle.batch` and `tulle.usd` are imported by name, and need the extras of the same names.
"""

from ._appearance import Appearance, Material, read_appearance
from ._attributes import Attribute, Kind, attributes, fabrics
from ._blades import Blade
from ._devices import Device, DeviceChoice, devices
from ._dressing import Dressing, WornGarment, dress
from ._ensembles import Ensemble
from ._errors import (
    BadInputError,
    DeviceError,
    Error,
    NotFiniteError,
    OutOfMemoryError,
    OutputError,
    StaleHandleError,
    StoppedError,
)
from ._meshes import Mesh, Surface, read_mesh
from ._motion import Key
from ._native import version as _version
from ._objects import Object
from ._output import OutputOptions
from ._queries import Hits, Query
from ._scenes import Scene, Verdict
from ._snapshots import Snapshot
from ._tools import Grasp, Suture, Thread
from ._worlds import State, StepStats, World
from ._wrenches import Wrench

__version__: str = _version()
__all__ = [
    "Appearance",
    "Attribute",
    "BadInputError",
    "Blade",
    "Device",
    "DeviceChoice",
    "DeviceError",
    "Dressing",
    "Ensemble",
    "Error",
    "Grasp",
    "Hits",
    "Key",
    "Kind",
    "Material",
    "Mesh",
    "NotFiniteError",
    "Object",
    "OutOfMemoryError",
    "OutputError",
    "OutputOptions",
    "Query",
    "Scene",
    "Snapshot",
    "StaleHandleError",
    "State",
    "StepStats",
    "StoppedError",
    "Surface",
    "Suture",
    "Thread",
    "Verdict",
    "World",
    "WornGarment",
    "Wrench",
    "attributes",
    "devices",
    "dress",
    "fabrics",
    "read_appearance",
    "read_mesh",
]

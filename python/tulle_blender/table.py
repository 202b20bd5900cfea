"""The library's table of attributes, which the zip holds as `tulle attributes --json` prints it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

_LEFT_OUT = re.compile(
    # Blender has its own gravity, camera and materials.
    r"gravity|camera\..*|color|cut_color|texture_repeat|visible"
    # A cache of points cannot play a cut or a tear.
    r"|material\.tear|material\.toughness|min_neighbors"
    # These act through a skeleton or a keyed transform, and Blender's motion comes as poses.
    r"|pins_follow|linear_inertia|angular_inertia"
    # A guide is another run's cache, which only a scene file can name.
    r"|guide\..*"
)


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # "number", "integer", "switch" or "choice"
    default: list[float]
    minimum: float
    maximum: float
    words: list[str]
    unit: str
    list_over: str
    description: str

    @property
    def key(self) -> str:
        """The name of its property."""
        return self.name.replace(".", "_")

    @property
    def is_paintable(self) -> bool:
        return self.type == "number" and self.list_over in {"vertices", "faces", "tetrahedra"}

    @property
    def is_mask(self) -> bool:
        """Its 32 bits do not fit one of Blender's integers."""
        return self.name in {"collision_group", "collision_mask"}

    @property
    def is_direction(self) -> bool:
        return self.name in {"wind", "local_wind", "local_gravity"}

    @property
    def is_by_axis(self) -> bool:
        return self.is_direction or (self.name == "rest_scale" and len(self.default) == 3)

    @property
    def shown_unit(self) -> tuple[str, float]:
        """With how many of it make one `unit`. Blender shows at most six decimals."""
        return ("µN·m", 1e6) if self.unit == "N·m" else (self.unit, 1)


_TABLES = json.loads(Path(__file__).with_name("attributes.json").read_bytes())

PRESETS: dict[str, dict[str, list[float]]] = _TABLES["presets"]
ATTRIBUTES = {
    owner: [
        Attribute(name, **row)
        for name, row in _TABLES[owner].items()
        if not _LEFT_OUT.fullmatch(name)
    ]
    for owner in ("world", "cloth", "softbody", "collider")
}

"""An editable install leads to the original project, where no variant may run."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType


def lead_into_copy(original: str, copy: str) -> None:
    def moved(place: str) -> str:
        real = os.path.realpath(place)
        if not (real + os.sep).startswith(original + os.sep):
            return place
        twin = copy + real[len(original) :]
        # An environment within the project is shared, through a link.
        return twin if os.path.exists(twin) and os.path.realpath(twin) != real else place

    class Finder:
        """For an install that maps its packages by a finder of its own, and not by a path."""

        def find_spec(
            self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            for finder in editable:
                spec = finder.find_spec(name, path, target)
                if spec and spec.origin and moved(spec.origin) != spec.origin:
                    return spec_from_file_location(name, moved(spec.origin))
            return None

    editable = [each for each in sys.meta_path if "editable" in each.__module__]
    if editable:
        sys.meta_path.insert(sys.meta_path.index(editable[0]), Finder())
    changed = [moved(place) for place in sys.path[1:] if moved(place) != place]
    sys.path[1:] = [moved(place) for place in sys.path[1:]]
    if changed:
        # For the children of a test.
        inherited = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join([inherited, *changed] if inherited else changed)

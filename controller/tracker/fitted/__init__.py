"""Loads the costs and networks that `make fit` wrote into this folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from controller.tracker.costs import Costs

if TYPE_CHECKING:
    from controller.tracker.roles import RoleNetwork

SENSORS = ("pads", "camera")


@dataclass(frozen=True, slots=True)
class Fitted:
    """Everything about the tracker that is fitted to data."""

    costs: Costs
    # The role network for each of `SENSORS`.
    networks: Mapping[str, "RoleNetwork"]


@cache
def shipped() -> Fitted:
    """Return the costs and networks that ship with the package, loading them on first use."""
    # NumPy takes a moment to load, which a command that follows no play need not spend.
    import numpy as np

    from controller.tracker.roles import RoleNetwork

    folder, networks = files(__name__), {}
    for sensor in SENSORS:
        with (folder / f"{sensor}.npz").open("rb") as file:
            networks[sensor] = RoleNetwork(dict(np.load(file)))
    return Fitted(Costs(**json.loads((folder / "costs.json").read_bytes())), networks)

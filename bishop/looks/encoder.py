"""From a thing's triangles to one vector, by way of its pictures and DINOv2."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from .form import Form, squared
from .pictures import PATCH, SIZE, VIEWS, Picture, draw

# Names the way that vectors are made. Vectors of different editions cannot be compared, so it
# changes whenever the pictures or the network do.
EDITION = "dinov2-small-1"
WIDTH = 768


class Encoder:
    """Wraps an onnxruntime session of the network that `conversion` builds."""

    def __init__(self, session: Any) -> None:
        self._session = session

    def encode(self, picture: Picture) -> Floats:
        """Return the class token, then the mean of the patches that show the thing."""
        side = SIZE // PATCH
        patches = picture.reshape(side, PATCH, side, -1).swapaxes(1, 2).reshape(side**2, -1)
        tokens = self._session.run(None, {"patches": patches[None]})[0][0]
        weights = np.sqrt((patches < 254).mean(1, dtype=np.float32)) + 1e-3
        return np.concatenate([tokens[0], weights / weights.sum() @ tokens[1:]])

    def view(self, form: Form, views: Sequence[tuple[float, float]]) -> Floats:
        """Return the mean vector of some views of a form that is already centred and scaled."""
        return np.mean([self.encode(draw(form, *view)) for view in views], 0)

    def see(self, form: Form) -> Floats | None:
        """Return a thing's vector, or None if it has nothing to draw."""
        form = squared(form)
        return self.view(form, VIEWS) if len(form.faces) else None

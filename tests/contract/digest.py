import hashlib
import json

import numpy as np

from core.project.archive import CLASSES
from core.project.codec import Encoder


def digest(value):
    """Equal for equal contents. It also proves that a project can hold the value."""
    encoder = Encoder(CLASSES)
    hashed = hashlib.sha256(json.dumps([encoder(value), encoder.nodes]).encode())
    for each in encoder.arrays:
        array = each if isinstance(each, np.ndarray) else each.get()
        hashed.update(repr(array.tolist()).encode() if array.dtype == object else array.tobytes())
    return hashed.hexdigest()

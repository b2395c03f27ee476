"""A pytest plugin that gives silx's tests a generated picture, in place of the photograph that SciPy would download."""

import numpy as np
import scipy.datasets
import scipy.ndimage


def picture():
    noise = np.random.default_rng(1).normal(size=(512, 512))
    layers = sum(scale * scipy.ndimage.gaussian_filter(noise, scale) for scale in (2, 5, 12))
    return np.interp(layers, (layers.min(), layers.max()), (1, 255)).astype(np.uint8)


scipy.datasets.ascent = picture

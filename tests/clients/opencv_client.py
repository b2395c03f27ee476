"""Compares one of OpenCV's operations on a UMat, which uses OpenCL, with the same on an array."""

import sys

import cv2
import numpy as np

TURN = cv2.getRotationMatrix2D((300, 200), 17, 0.9)
TILT = np.array([[1, 0.1, 5], [0.05, 0.9, -3], [1e-4, 2e-4, 1]])
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))

# Each operation takes a colour image, a grey image and a float image, and comes with the largest allowed difference.
# Integer results may differ by rounding, and OpenCV's CPU warps round coordinates to 1/32 of a pixel.
OPERATIONS = {
    "add": (lambda c, g, f: cv2.add(c, c), 0),
    "addWeighted": (lambda c, g, f: cv2.addWeighted(f, 0.3, f, 1.5, 2), 1e-5),
    "absdiff": (lambda c, g, f: cv2.absdiff(g, cv2.flip(g, 1)), 0),
    "exp": (lambda c, g, f: cv2.exp(f), 1e-5),
    "magnitude": (lambda c, g, f: cv2.magnitude(f, cv2.flip(f, 0)), 1e-5),
    "transpose": (lambda c, g, f: cv2.transpose(c), 0),
    "cvtColor": (lambda c, g, f: cv2.cvtColor(c, cv2.COLOR_BGR2YCrCb), 1),
    "threshold": (lambda c, g, f: cv2.threshold(g, 120, 255, cv2.THRESH_BINARY)[1], 0),
    "resize": (lambda c, g, f: cv2.resize(f, (333, 217)), 1e-4),
    "warpAffine": (lambda c, g, f: cv2.warpAffine(f, TURN, (640, 480), borderMode=cv2.BORDER_CONSTANT), 0.04),
    "warpPerspective": (lambda c, g, f: cv2.warpPerspective(f, TILT, (640, 480)), 0.04),
    "GaussianBlur": (lambda c, g, f: cv2.GaussianBlur(f, (7, 7), 1.5), 1e-5),
    "boxFilter": (lambda c, g, f: cv2.boxFilter(f, -1, (5, 5)), 1e-5),
    "medianBlur": (lambda c, g, f: cv2.medianBlur(g, 5), 0),
    "bilateralFilter": (lambda c, g, f: cv2.bilateralFilter(g, 5, 40, 3), 1),
    "Sobel": (lambda c, g, f: cv2.Sobel(f, cv2.CV_32F, 1, 0), 1e-5),
    "dilate": (lambda c, g, f: cv2.dilate(g, DISC), 0),
    "pyrDown": (lambda c, g, f: cv2.pyrDown(f), 1e-5),
    "equalizeHist": (lambda c, g, f: cv2.equalizeHist(g), 1),
    "integral": (lambda c, g, f: cv2.integral(g), 0),
    "matchTemplate": (lambda c, g, f: cv2.matchTemplate(f, cv2.resize(f, (8, 8)), cv2.TM_SQDIFF), 1e-3),
}


def main():
    operation, tolerance = OPERATIONS[sys.argv[1]]
    colour = cv2.GaussianBlur(np.random.default_rng(1).integers(0, 256, (480, 640, 3), np.uint8), (3, 3), 0)
    grey = colour[:, :, 1].copy()
    images = colour, grey, grey.astype(np.float32) / 255
    expected = operation(*images)
    assert cv2.ocl.useOpenCL(), "OpenCV has found no device"
    result = operation(*map(cv2.UMat, images)).get()
    np.testing.assert_allclose(result.astype(float), expected.astype(float), rtol=0, atol=tolerance)


if __name__ == "__main__":
    main()

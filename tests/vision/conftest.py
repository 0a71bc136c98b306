import cv2
import pytest

from vision.detect.recogniser import Recogniser

cv2.setNumThreads(1)


@pytest.fixture
def recogniser():
    return Recogniser()

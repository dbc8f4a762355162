import cv2
import numpy as np
import pytest

from surefoot.errors import SurefootError
from surefoot.perception.depth import DepthPreparer, Intrinsics, policy_intrinsics
from surefoot.perception.frozen import RepeatDetector
from surefoot.policy.spec import Camera
from tests.support import CAMERA

POLICY = Camera(**CAMERA)
D435 = Intrinsics(640, 480, 390.431, 390.431, 331.388, 242.187)
WIDE = Intrinsics.from_fov(480, 270, (89.5, 58.3))


def slanted_plane(camera):
    return (1.2 / (camera.rays() @ [1, 0.2, -0.5])).reshape(camera.height, camera.width).astype(np.float32)


@pytest.mark.parametrize("source", [WIDE, D435, Intrinsics.from_fov(848, 480, (90, 59))])
@pytest.mark.parametrize("millimetres", [False, True])
def test_every_mode_gives_the_same_policy_image(source, millimetres):
    image = slanted_plane(source)
    frame = DepthPreparer(POLICY, source)(0, (image * 1000).round().astype(np.uint16) if millimetres else image)
    np.testing.assert_allclose(frame.image * 2.5, slanted_plane(policy_intrinsics(POLICY)), atol=0.004)
    assert (frame.valid_fraction, frame.image.dtype) == (1, np.float32)


@pytest.mark.parametrize("hole", [0, np.nan, -np.inf])
def test_holes_are_filled_from_around_them_and_counted(hole):
    image = slanted_plane(WIDE)
    image[150:200, 200:260] = hole
    frame = DepthPreparer(POLICY, WIDE)(0, image)
    np.testing.assert_allclose(frame.image * 2.5, slanted_plane(policy_intrinsics(POLICY)), atol=0.08)
    assert 0.9 < frame.valid_fraction < 0.96


@pytest.mark.parametrize("gone", [np.s_[170:215], np.s_[:, 200:260], np.s_[:190, :200]])
def test_a_hole_that_spans_the_image_is_filled_too(gone):
    image = slanted_plane(WIDE)
    whole = DepthPreparer(POLICY, WIDE)(0, image).image
    image[gone] = 0
    frame = DepthPreparer(POLICY, WIDE)(0, image)
    np.testing.assert_allclose(frame.image, whole, atol=0.04)
    assert np.isnan(frame.depth_m).mean() == pytest.approx(1 - frame.valid_fraction)


@pytest.mark.parametrize("size", [1, 3, 7])
def test_the_blur_is_opencvs(size):
    camera = Camera(**CAMERA | {"blur_size": size})
    image = np.random.default_rng(0).uniform(0.5, 2, camera.shape).astype(np.float32)
    found = DepthPreparer(camera, policy_intrinsics(camera))(0, image).image * 2.5
    np.testing.assert_allclose(found, cv2.GaussianBlur(image, (size, size), camera.blur_sigma), atol=1e-5)


def test_a_policy_that_was_trained_on_holes_sees_them():
    image = slanted_plane(WIDE)
    image[100:250, 160:320] = 0
    frame = DepthPreparer(Camera(**CAMERA | {"inpaint": False}), WIDE)(0, image)
    assert (frame.image == 0).mean() == pytest.approx(1 - frame.valid_fraction, abs=0.1)
    assert frame.valid_fraction < 0.8


def test_open_sky_is_far_and_a_covered_lens_is_invalid():
    prepare = DepthPreparer(POLICY, WIDE)
    assert (prepare(0, np.full((270, 480), np.inf, np.float32)).image == 1).all()
    assert prepare(0, np.zeros((270, 480), np.uint16)).valid_fraction == 0


def test_a_narrow_view_is_refused():
    with pytest.raises(SurefootError, match="too narrow vertically"):
        DepthPreparer(POLICY, Intrinsics.from_fov(640, 480, (69, 42)))


def test_a_real_frame_comes_out_whole(reference):
    image = cv2.imread(str(reference / "depth/d435-640x480.png"), cv2.IMREAD_UNCHANGED)
    frame = DepthPreparer(POLICY, D435)(0, image)
    assert 0.8 < frame.valid_fraction <= 1
    assert frame.image.min() * 2500 >= min(image[image > 0].min(), 2500) - 1


def test_a_repeated_frame_is_noticed():
    detector, image = RepeatDetector(), slanted_plane(WIDE)
    assert [detector.is_repeat(frame) for frame in (image, image + 0.001, image + 0.001)] == [False, False, True]

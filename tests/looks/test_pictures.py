"""Drawing things from their triangles."""

from dataclasses import replace

import numpy as np
import pytest
from bishop_voice.bishop.looks import raster
from bishop_voice.bishop.looks.form import Form, joined, read_form, save_form, squared, turn
from bishop_voice.bishop.looks.pictures import SIZE, draw
from bishop_voice.bishop.looks.training.made import made_specimens
from bishop_voice.bishop.looks.training.made.solids import box
from hypothesis import given
from hypothesis import strategies as st

RED, BLUE = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)


def soup(seed, count, size):
    rng = np.random.default_rng(seed)
    return *rng.uniform(-0.3 * size, 1.3 * size, (2, 3, count)), rng.uniform(0.05, 0.95, (3, count))


def by_each_pixel(x, y, near, size):
    """Return the nearest triangle's nearness, by testing each pixel against each triangle."""
    pixels = np.stack([*np.meshgrid(range(size), range(size)), np.ones((size, size))], -1)
    best = np.zeros((size, size))
    for xs, ys, nears in zip(x.T, y.T, near.T, strict=True):
        weights = pixels @ np.linalg.inv([xs, ys, [1, 1, 1]]).T
        best = np.maximum(best, np.where((weights > 0).all(-1), weights @ nears, 0))
    return best


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_each_pixel_shows_the_nearest_triangle(seed, count):
    triangles = soup(seed, count, 24)
    faces, nearness = raster.rasterise(*triangles, 24)
    expected = by_each_pixel(*triangles, 24)
    assert ((faces >= 0) == (expected > 0)).all()
    assert nearness == pytest.approx(expected, abs=1e-3)


def test_drawing_in_batches_changes_nothing(monkeypatch):
    triangles = soup(0, 200, 32)
    whole = raster.rasterise(*triangles, 32)[0]
    monkeypatch.setattr(raster, "_MOST_FRAGMENTS", 500)
    assert (raster.rasterise(*triangles, 32)[0] == whole).all()


@given(st.floats(0, 360), st.sampled_from([1e-6, 0.01, 1.0, 1e5]), st.floats(-100, 100))
def test_place_size_and_turn_make_no_difference(yaw, scale, shift):
    table = joined([box((3, 1, 0.2), (0, 0, 1), RED), box((0.5, 0.5, 1), (0, 0, 0), BLUE)])
    moved = squared(table.moved(turn(yaw) * scale, shift * scale))
    assert np.ptp(moved.points, axis=0) == pytest.approx(np.ptp(squared(table).points, 0), abs=0.02)


def test_the_picture_is_upright_and_in_colour():
    stack = joined([box((1, 1, 1), (0, 0, 1), RED), box((1, 1, 1), (0, 0, 0), BLUE)])
    picture = draw(squared(stack), 30, 17)
    assert picture[SIZE // 4, SIZE // 2].argmax() == 0
    assert picture[3 * SIZE // 4, SIZE // 2].argmax() == 2
    assert (picture[0, 0] == 255).all()


def test_flipped_normals_look_the_same():
    form = squared(made_specimens()[100].form)
    flipped = replace(form, faces=form.faces[:, ::-1])
    assert np.abs(draw(form, 30, 17).astype(int) - draw(flipped, 30, 17)).mean() < 0.2


def test_a_texture_is_drawn_the_right_way_up_after_a_trip_through_a_file(tmp_path):
    corners = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1.0]])
    faces = np.array([[0, 1, 2], [0, 2, 3]])
    texture = np.uint8([[[0, 0, 255]], [[255, 0, 0]]])
    poster = Form(
        corners, faces, np.ones((2, 3)), np.zeros(2, int), corners[faces][..., ::2], [texture]
    )
    save_form(joined([box((0.1, 0.1, 0.1), (0.5, 0.1, 0), BLUE), poster]), tmp_path / "José's")
    picture = draw(squared(read_form(tmp_path / "José's")), 10, 10)
    assert picture[SIZE // 4, SIZE // 2].argmax() == 0
    assert picture[3 * SIZE // 4, SIZE // 2].argmax() == 2


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_broken_and_loose_points_are_left_out(bad):
    cube = box((2, 1, 1), (0, 0, 0), RED)
    points = np.vstack([cube.points, [[bad, 0, 0], [500, 500, 500]]])
    faces = np.vstack([cube.faces, [[0, 1, len(points) - 2]]])
    broken = Form(points, faces, np.broadcast_to(RED, faces.shape))
    assert (draw(squared(broken), 30, 17) == draw(squared(cube), 30, 17)).all()


@pytest.mark.parametrize("value", [0.0, np.nan])
def test_a_form_with_no_extent_has_nothing_to_draw(value):
    assert not len(
        squared(Form(np.full((3, 3), value), np.array([[0, 1, 2]]), np.ones((1, 3)))).faces
    )


def test_a_line_draws_as_an_empty_picture():
    line = Form(np.outer(range(3), [0.0, 0, 1]), np.array([[0, 1, 2]]), np.ones((1, 3)))
    assert (draw(squared(line), 30, 17) == 255).all()

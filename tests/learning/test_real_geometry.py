"""The built-in words on real meshes, whose boxes lie and whose names say nothing."""

import math

import bpy
import pytest
from bishop_voice.bishop.learning.memory import Memory
from bishop_voice.blender_addon import reader
from bishop_voice.tests.learning import furniture as f
from bishop_voice.tests.learning.places import score
from bishop_voice.tests.support.blender import add, light, reset

BUILDERS = {}


def case(holds, fails):
    def note(build):
        BUILDERS[build.__name__] = build, holds.split(", ") if holds else [], fails.split(", ")

    return note


def box(at, size, name="A"):
    return add("cube", name, at, size)


@case("in, inside, touching", "on, on top of, under, against, above")
def apple_in_a_bowl():
    return add("sphere", "A", (0.01, 0, 0.05), 0.08), f.bowl("B")


@case("", "in, inside, touching, against, on")
def apple_by_a_bowl_within_its_box():
    return add("sphere", "A", (0.14, 0.14, 0.025), 0.05), f.bowl("B")


@case("on, on top of, touching", "in, inside, under")
def pencil_across_a_bowl():
    return box((0, 0, 0.105), (0.36, 0.01, 0.01)), f.bowl("B")


@case("in", "on, under")
def pencil_standing_in_a_cup():
    pencil = box((0, 0, 0.1), (0.008, 0.008, 0.19))
    pencil.rotation_euler.y = 0.3
    return pencil, f.turned(
        "B", [(0, 0), (0.04, 0), (0.04, 0.1), (0.036, 0.1), (0.036, 0.008), (0, 0.008)]
    )


@case("under, below", "in, inside, on, touching, against")
def box_under_a_table():
    return box((0.2, 0, 0.15), 0.3), f.table("B")


@case("over, above", "on, on top of, touching")
def table_over_a_box():
    return f.table("A"), box((0.2, 0, 0.15), 0.3, "B")


@case("under", "in, on, touching, against")
def chair_pushed_under_a_table():
    return f.chair("A", (0, -0.37, 0)), f.table("B")


@case("", "under, in, on, touching")
def chair_drawn_up_to_a_table():
    return f.chair("A", (0, -0.6, 0)), f.table("B")


@case("against, touching", "on, in")
def box_against_a_leg():
    return box((0.925, 0.4, 0.15), 0.3), f.table("B")


@case("", "against, touching, on, in")
def box_between_the_legs_at_the_edge():
    return box((0, 0.6, 0.15), 0.3), f.table("B")


@case("on, on top of, touching", "under, inside, against")
def box_on_a_seat():
    return box((0, 0.03, 0.55), 0.2), f.chair("B")


@case("under", "on, in")
def box_under_a_seat():
    return box((0, 0, 0.1), 0.2), f.chair("B")


@case("above, over", "on, on top of, touching")
def box_in_the_air_level_with_a_chair_back():
    return box((0, 0.08, 1.05), 0.2), f.chair("B")


@case("on, in, touching", "on top of, under")
def book_in_a_bookcase():
    return box((0.1, 0, 0.72), (0.04, 0.18, 0.24)), f.bookcase("B")


@case("on, in", "under")
def book_on_a_book_in_a_bookcase():
    box((0.1, 0, 0.625), (0.26, 0.2, 0.05), "C")
    return box((0.1, 0, 0.67), (0.24, 0.18, 0.04)), f.bookcase("B")


@case("on, on top of", "in, inside")
def book_on_top_of_a_bookcase():
    return box((0.1, 0, 1.62), (0.24, 0.18, 0.04)), f.bookcase("B")


@case("against, touching", "on top of, in, under")
def book_leaning_on_a_box():
    book = box((0.15 + 0.2 * math.sin(0.5) / 2 + 0.009, 0, 0.093), (0.02, 0.15, 0.2))
    book.rotation_euler.y = -0.5
    return book, box((0, 0, 0.15), 0.3, "B")


@case("on, touching", "in, under")
def ball_on_a_ramp():
    return add("sphere", "A", (0, 0, 1 + 0.2 / math.cos(math.atan(0.5))), 0.4), f.wedge("B")


@case("above, over", "on, in, inside, touching")
def ball_high_above_a_ramp_within_its_box():
    return add("sphere", "A", (-1.2, 0, 1.6), 0.4), f.wedge("B")


@case("", "touching, against")
def spheres_whose_boxes_overlap():
    return add("sphere", "A", (0.85, 0.85, 0.5)), add("sphere", "B", (0, 0, 0.5))


@case("touching, against", "on, in")
def spheres_that_touch():
    return add("sphere", "A", (0.7, 0.7, 0.5)), add("sphere", "B", (0, 0, 0.5))


@case("on, on top of, above", "in, against")
def cube_on_the_tip_of_a_cone():
    return box((0, 0, 1.4), 0.8), add("cone", "B", (0, 0, 0.5))


@case("on, on top of", "in, under, against")
def head_sunk_into_the_edge_of_a_block():
    return add("monkey", "A", (0, -0.64, 2.33), (2.7, 1.7, 2)), box((0, 0, 1), 2, "B")


@case("on", "in, inside")
def rock_sunk_into_a_round_plinth():
    return add("sphere", "A", (0.3, 0, 1.1), 0.6), add("cylinder", "B", (0, 0, 0.5), (3, 3, 1))


@case("in, inside", "on, under")
def ball_adrift_in_a_closed_sphere():
    return add("sphere", "A", (0.1, 0, 1), 0.4), add("sphere", "B", (0, 0, 1), 2)


@case("on, touching", "in, inside, on top of")
def handle_that_is_part_of_its_door():
    door = box((0, 0, 1), (0.9, 0.05, 2), "Door")
    return add("sphere", "Handle", (0.35, -0.055, 1), 0.06, parent=door), door


@case("on", "in, inside")
def rock_in_a_wide_valley():
    return add("sphere", "A", (0, 0, 0.5), 0.6), f.turned("B", [(0, 0.2), (4, 0.4), (20, 4)])


@case("on", "under")
def cup_on_a_tray_with_a_rim():
    tray = f.turned("B", [(0, 0), (0.25, 0), (0.25, 0.04), (0.24, 0.04), (0.24, 0.01), (0, 0.01)])
    return add("cylinder", "A", (0.05, 0, 0.05), 0.08), tray


@case("in, inside", "on")
def pea_in_a_bowl():
    return add("sphere", "A", (0.01, 0, 0.02), 0.02), f.bowl("B")


@case("above, over", "on, touching")
def light_above_a_table():
    return light("POINT", "A", (0, 0, 2)), f.table("B")


@pytest.mark.parametrize("name", BUILDERS)
def test_built_in_words(name):
    build, holds, fails = BUILDERS[name]
    reset()
    things = build()
    add("plane", "Floor", (0, 0, 0), 20)
    bpy.context.view_layer.update()
    scene = reader.snapshot()
    rows = scene.rows(thing.session_uid for thing in things)
    wanted = {word: word in holds for word in (*holds, *fails)}
    scores = {word: round(score(Memory(), word, scene, *rows), 2) for word in wanted}
    assert {word: value >= 0.5 for word, value in scores.items()} == wanted, scores

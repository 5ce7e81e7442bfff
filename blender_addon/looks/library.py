"""Reads the named models that training uses, as a user's Blender would import them."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import bpy

from ...bishop.looks.training.examples import Specimen
from ...bishop.scene.files import read_lines, text_field
from ..reader.paints import Paints
from .forms import Forms


def read_index(folder: Path) -> list[dict[str, str]]:
    """Return the `file`, `author`, `name` and `noun` of each model in a folder's index."""
    return [
        {key: text_field(record, key, place) for key in ("file", "author", "name", "noun")}
        for place, record in read_lines(folder / "index.jsonl")
    ]


def import_model(path: Path) -> list[bpy.types.Object]:
    """Import a glTF file into the open scene, and return the new objects."""
    before = set(bpy.data.objects)
    logging.disable(logging.INFO)  # the importer narrates on standard output
    try:
        bpy.ops.import_scene.gltf(filepath=str(path))
    except RuntimeError as error:
        raise ValueError(f"{path} could not be imported ({str(error).strip()}).") from error
    finally:
        logging.disable(logging.NOTSET)
    return [obj for obj in bpy.data.objects if obj not in before]


def read_specimens(folder: Path, index: Sequence[dict[str, str]]) -> Iterator[Specimen]:
    """Yield each model. This empties the open file, so it is for a process of its own."""
    for entry in index:
        data = bpy.data
        data.batch_remove([*data.objects, *data.meshes, *data.materials, *data.images])
        objects, forms = import_model(folder / entry["file"]), Forms(Paints())
        form = forms.form(forms.thing(objects, bpy.context.evaluated_depsgraph_get()))
        if form is None:
            raise ValueError(f"{folder / entry['file']} has no faces. Take it out of the index.")
        yield Specimen(entry["author"], entry["name"], entry["noun"].lower(), form)

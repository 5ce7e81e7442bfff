"""How well imported models are read: as one thing each, and in the colour that a render shows.

    uv run python -m benchmarks.reading [--every 1]

The colour to match is the dominant one among the pixels of four unlit renders from above.
"""

import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from bishop_voice.blender_addon import reader
from bishop_voice.blender_addon.reader.colours import dominant, palette_of, to_linear
from bishop_voice.tests.support import blender

MODELS = Path(__file__).resolve().parents[2] / "shared" / "data" / "models"
SAME = 0.2  # distance in sRGB within which two colours count as one


def rendered_colour(centre: np.ndarray, size: float, folder: str) -> np.ndarray:
    """Return the dominant colour of the scene's pixels."""
    scene, pixels = bpy.context.scene, []
    scene.render.engine, scene.render.film_transparent = "BLENDER_WORKBENCH", True
    scene.render.resolution_x = scene.render.resolution_y = 48
    scene.display.shading.light, scene.display.render_aa = "FLAT", "OFF"
    scene.view_settings.view_transform, scene.render.filepath = "Standard", f"{folder}/view.png"
    for turn in (0.6, 2.2, 3.7, 5.3):
        blender.look(centre + 1.5 * size * np.array([math.sin(turn), -math.cos(turn), 0.5]), centre)
        scene.camera.data.clip_start = size / 10
        bpy.ops.render.render(write_still=True)
        pixels.append(np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4)))
    seen = np.vstack(pixels)
    return np.array(dominant(palette_of(to_linear(seen[seen[:, 3] > 0.5]))))


def main() -> None:
    """Print the shares, and each model that is read wrongly."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take only every nth model")
    parser.add_argument("--no-colour", action="store_true")
    args = parser.parse_args()
    files = [json.loads(line)["file"] for line in (MODELS / "index.jsonl").open()][:: args.every]
    whole, coloured = [], []
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            for kind in (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.images):
                bpy.data.batch_remove(kind[:])
            bpy.ops.import_scene.gltf(filepath=str(MODELS / file), loglevel=40)
            scene = reader.snapshot()
            rows = np.flatnonzero((scene.whole < 0) & ~scene.helper)
            whole.append(len(rows) == 1)
            if len(rows) != 1:
                print(f"{file}: read as {[scene.name(row) for row in rows]}", file=sys.stderr)
            elif not args.no_colour:
                rgb, size = scene.rgb[rows[0]], float(np.linalg.norm(scene.size[rows[0]]))
                seen = rendered_colour(scene.centre[rows[0]], size, folder)
                coloured.append(np.linalg.norm(rgb - seen) < SAME)
                if not coloured[-1]:
                    print(f"{file}: read {rgb.round(2)}, seen {seen.round(2)}", file=sys.stderr)
    print(f"One thing: {sum(whole)} of {len(whole)}", file=sys.stderr)
    print(f"The rendered colour: {sum(coloured)} of {len(coloured)}", file=sys.stderr)


if __name__ == "__main__":
    blender.run_and_leave(main)

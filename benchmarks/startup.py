"""What enabling Bishop adds to the start of a real Blender, beside two of Blender's own add-ons.

uv run python -m benchmarks.startup
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from bishop_voice.tests.support.window import Profile, blender_program

RUNS = 15
ADDONS = {
    "Bishop": "bl_ext.user_default.bishop_voice",
    "Node Wrangler": "node_wrangler",
    "Rigify": "rigify",
}
ENABLE = """
import importlib, time
start = time.thread_time()
importlib.import_module({module!r}).register()
print("took", time.thread_time() - start)
"""


def enabling_ms(profile: Profile, module: str) -> float:
    """Return the CPU time to import and register an add-on, in a Blender that has just started."""
    code = f"import bpy; bpy.context.preferences.addons.new().module = {module!r}\n"
    said = profile.blender(
        "-b", "--factory-startup", "--python-expr", code + ENABLE.format(module=module)
    )
    return float(said.rpartition("took")[2].split()[0]) * 1000


def start_ms(profile: Profile) -> float:
    """Return the time for Blender to start and end."""
    start = time.perf_counter()
    profile.blender("-b")
    return (time.perf_counter() - start) * 1000


def main() -> None:
    """Print the medians of interleaved runs."""
    if blender_program() is None:
        sys.exit("This needs a Blender program: set BISHOP_BLENDER, or run `sudo .ci/setup`.")
    with tempfile.TemporaryDirectory() as scratch:
        installed, bare = Profile(Path(scratch, "with")).install(), Profile(Path(scratch, "bare"))
        bare.script("import bpy; bpy.ops.wm.save_userpref()")
        runs = [
            {name: enabling_ms(installed, module) for name, module in ADDONS.items()}
            | {"with": start_ms(installed), "without": start_ms(bare)}
            for _ in range(RUNS)
        ]
    median = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    for name in ADDONS:
        ratio = median["Bishop"] / median[name]
        print(
            f"Import and register {name}: {median[name]:.1f} ms of CPU (Bishop: {ratio:.2f} of it)"
        )
    added = statistics.median(run["with"] - run["without"] for run in runs)
    print(
        f"`blender -b` from start to end: {median['without']:.0f} ms without Bishop, "
        f"{median['with']:.0f} ms with it; median difference {added:+.0f} ms"
    )


if __name__ == "__main__":
    main()

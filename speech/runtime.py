"""Loading ONNX networks the same way everywhere."""

from pathlib import Path
from typing import Any


def load_network(path: Path, threads: int = 1) -> Any:
    """Return a session whose threads sleep between runs, which leaves the cores to Blender."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # an arena would hold its peak for ever
    options.enable_mem_pattern = False  # it keeps a plan for each shape, and ours never repeat
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        raise OSError(
            f"The model {path} is missing or damaged. Install Bishop again, or, "
            f"outside Blender, delete that folder. ({error})"
        ) from error

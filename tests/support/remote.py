"""Runs inside a real Blender: carries out the code that a test leaves in a folder."""

import ast
import importlib
import json
import os
import traceback
from pathlib import Path

import bpy

FOLDER = Path(os.environ["BISHOP_REMOTE"])


def addon(name):
    return importlib.import_module(f"bl_ext.user_default.bishop_voice.{name}")


def viewport():
    window = bpy.context.window_manager.windows[0]
    areas = [area for area in window.screen.areas if area.type == "VIEW_3D"]
    if not areas:
        return {"window": window}
    region = next(region for region in areas[0].regions if region.type == "WINDOW")
    return {"window": window, "area": areas[0], "region": region}


SCOPE = {"bpy": bpy, "addon": addon}


def evaluate(code):
    tree = ast.parse(code)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with bpy.context.temp_override(**viewport()):
        exec(compile(tree, "<test>", "exec"), SCOPE)
        return last and eval(compile(ast.Expression(last.value), "<test>", "eval"), SCOPE)


def plain(value):
    try:
        return list(value)
    except TypeError:
        return repr(value)


def serve():
    request = FOLDER / "request"
    if request.exists():
        code = request.read_text(encoding="utf-8")
        request.unlink()
        try:
            reply = json.dumps({"value": evaluate(code)}, default=plain)
        except Exception:
            reply = json.dumps({"error": traceback.format_exc()})
        (FOLDER / "reply.part").write_text(reply, encoding="utf-8")
        (FOLDER / "reply.part").replace(FOLDER / "reply")
    return 0.02


bpy.app.timers.register(serve, persistent=True)

"""Understanding: from words and a scene snapshot to a plan. No Blender, no audio."""

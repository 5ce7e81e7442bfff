"""From sound to hypotheses about what was said. Knows nothing of Blender or of scenes."""

"""The frozen picture of a scene that words are grounded in."""

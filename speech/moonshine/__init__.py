"""Moonshine, the embedded recogniser: its networks, and a beam search that knows the vocabulary."""

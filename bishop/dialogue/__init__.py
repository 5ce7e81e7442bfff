"""What to do about an utterance, given what was said before."""

"""What the dialogue makes of recognised speech: what to expect, what to believe, when to act."""

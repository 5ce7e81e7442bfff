"""From a description to the things that it means."""

"""The `bishop` command."""

"""The geometry and data handling behind the actions that edit a scene."""

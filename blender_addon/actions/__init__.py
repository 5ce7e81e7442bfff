"""What each verb does in Blender: one function for each, in a module for each area."""

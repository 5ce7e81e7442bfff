"""From text to syntax. Nothing here looks at geometry."""

"""Making the extension zips and the repository that serves them."""

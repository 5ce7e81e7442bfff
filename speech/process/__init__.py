"""The child process that listens, the client that Blender holds, and the messages between them."""

"""Finding things by how they look: pictures, their vectors, and IMAGINET."""

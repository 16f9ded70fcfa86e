"""A table as a viewer may see it (a scene), and that as HTML (a frame)."""

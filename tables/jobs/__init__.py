"""Background work that repeats, and its runner."""

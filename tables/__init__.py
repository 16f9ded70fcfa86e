"""Live tables: the write path, the clock, live push, and their pages."""

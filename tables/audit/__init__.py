"""Checking the books, and copying them, while the room plays on."""

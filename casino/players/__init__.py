"""The user model, guests and accounts."""

"""Events: opening one, finding it by its code, and its results."""

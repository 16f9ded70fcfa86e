"""A user's own way of playing: as a Python function, or as a chart in a spreadsheet."""

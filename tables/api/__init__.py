"""A second face on the commands and scenes of the pages, for programs."""

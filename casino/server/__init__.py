"""Starting, guarding and observing the server process."""

"""The write path: a command in, a changed table out. It renders and sends nothing."""

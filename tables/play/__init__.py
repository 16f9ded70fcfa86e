"""The write path. Every change to a table, whoever asks for it, is one `step`."""

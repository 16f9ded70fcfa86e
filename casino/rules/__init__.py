"""The game: pure, immutable and shared by live play, history, the audit and the coach."""

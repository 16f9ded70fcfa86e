"""What the learning pages stand on: chosen rules, typed positions, memory, and challenges."""

"""What staff can do with one button. Each asks for a reason, and is logged."""

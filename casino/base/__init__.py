"""What every app shares and none owns: amounts, limits, the embedded database."""

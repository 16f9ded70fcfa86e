"""Wallets and transfers. Knows nothing of cards."""

"""What runs on the server's event loop: consumers, the hub that feeds them, and the clock."""

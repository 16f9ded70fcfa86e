"""What runs on the server's event loop: sockets, the hub that feeds them, and the clock."""

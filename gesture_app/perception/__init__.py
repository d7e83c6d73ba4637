"""What a frame holds: hands and skin."""

"""What may happen in a story."""

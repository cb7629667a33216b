"""The inventory of frames."""

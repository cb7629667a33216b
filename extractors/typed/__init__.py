"""Reads what writers type: seeds, steps, goals and statements about the cast."""

"""English: word forms, references to characters, and sentences."""

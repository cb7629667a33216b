"""What a story is made of, and how it is written down."""

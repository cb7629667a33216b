"""From files to stored stories: reading, parsing, coreference and events."""

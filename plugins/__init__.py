"""The built-in plugins. Each is registered through an entry point, as an outside one would be."""

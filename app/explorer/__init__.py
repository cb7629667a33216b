"""The explorer: a local page for growing and editing a plot graph. It needs the `explorer` extra."""

"""The built-in scorers. Each registers through the `storyplanner` entry-point group, as any plugin does."""

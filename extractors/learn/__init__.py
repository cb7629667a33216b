"""Rebuilds the learned files in `extractors/data`. Run `python -m storyplanner.extractors.learn --help`."""

"""Checks that plugins keep their contracts. `plugins check` and `storyplanner.testing` both run these."""

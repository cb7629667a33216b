"""The proposers."""

"""Corpora and packs on disk."""

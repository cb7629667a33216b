"""Grows plots: proposals are filtered, ranked and added to the graph."""

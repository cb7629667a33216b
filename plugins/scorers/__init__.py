"""The scorers: one module or package for each model."""

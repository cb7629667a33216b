"""Package data: the starter packs, and sample stories and seeds."""

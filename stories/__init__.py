"""Package data: the starter packs, the outline library, and sample stories and seeds."""

from pathlib import Path

PACKS = Path(__file__).parent / "packs"
OUTLINES = Path(__file__).parent / "outlines"
SAMPLES = Path(__file__).parent / "samples.jsonl"
SEEDS = Path(__file__).parent / "seeds.txt"

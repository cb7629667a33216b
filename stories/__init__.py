"""Package data: the starter packs, and sample stories and seeds."""

from pathlib import Path

PACKS = Path(__file__).parent / "packs"
SAMPLES = Path(__file__).parent / "samples.jsonl"
SEEDS = Path(__file__).parent / "seeds.txt"

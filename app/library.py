"""Rebuilds the starter packs' precedents from the outline library: `python -m storyplanner.library`."""

from typing import Annotated

import typer

from storyplanner.extractors.typed.reader import TypedReader
from storyplanner.packs import open_pack
from storyplanner.planner import Registry, give_texts
from storyplanner.plugins.proposers.precedents.encoder import FILE
from storyplanner.plugins.proposers.precedents.learn import learn_encoder
from storyplanner.plugins.proposers.precedents.outlines import read_outlines
from storyplanner.stories import OUTLINES

_SPECS = {"films": "precedents", "tales": "precedents:genre=tale"}


def main(
    encoder: Annotated[bool, typer.Option(help="Train the encoder first. Users' own precedents must be too.")] = False,
) -> None:
    texts = [(file.name, file.read_text(encoding="utf-8")) for file in sorted(OUTLINES.glob("*.txt"))]
    if encoder:
        outlines = [outline for name, text in texts for outline in read_outlines(name, text)]
        learn_encoder(outlines, FILE)
    registry = Registry()
    for pack, spec in _SPECS.items():
        give_texts(open_pack(pack, registry), spec, texts, TypedReader(registry))


if __name__ == "__main__":
    typer.run(main)

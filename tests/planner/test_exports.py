import html
import io
import json
import re
import subprocess
import uuid
import xml.etree.ElementTree as ET
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from storyplanner import PlotGraph, Step, export

AWKWARD = [
    "<b>Ada</b> [II] robbed a bank.",
    ":: Ada fled",
    "*Ada* won #4 a//b c\\d",
    "$gold",
    'TODO: "x" -> {y} &amp; z\\',
    "1. - (_a_) ~ |",
]
PLAY = """
const { Compiler } = require("inkjs/full");
const story = new Compiler(require("fs").readFileSync(0, "utf8")).Compile();
const seen = [];
for (;;) {
  seen.push(story.ContinueMaximally().trim());
  if (!story.currentChoices.length) break;
  seen.push(story.currentChoices[0].text);
  story.ChooseChoiceIndex(0);
}
console.log(JSON.stringify(seen));
"""

texts = (
    st.text("aZ1é \"'&<>[]{}|#*_$\\/:-+=~().`!", min_size=1, max_size=12)
    .map(lambda t: " ".join(t.split()))
    .filter(bool)
)


def plot(steps):
    graph = PlotGraph(Step(steps[0]))
    for node, text in enumerate(steps[1:]):
        graph.add_step(node, Step(text), {"kenlm:order=3": 1.5})
    graph.plots = [len(steps) - 1]
    return graph


@given(steps=st.just(AWKWARD) | st.lists(texts, min_size=2, max_size=4))
def test_text_stays_text(registry, steps):
    def written(format):
        return export(plot(steps), format, plugins=registry)

    assert [text for _, text in nx.read_graphml(io.StringIO(written("graphml"))).nodes("text")] == steps
    assert [title.text for title in ET.fromstring(written("svg")).findall(".//{*}title")] == steps
    inline = [
        token
        for token in MarkdownIt("commonmark").enable("strikethrough").parse(written("markdown"))
        if token.type == "inline"
    ]
    assert [[(c.type, c.content) for c in t.children] for t in inline] == [
        [("text", s)] for s in (steps[0], "Plot 1", *steps[1:])
    ]
    labels = re.findall(r'^  n\d+\["([^"<>\[\]]*)"\]$', written("mermaid"), re.MULTILINE)
    assert [html.unescape(label.replace("#", "&#")) for label in labels] == steps
    bodies = re.findall(r"^:: n\d+ .*\n([^\n$_*/\[\]<>(){}`|~]*)$", written("twee"), re.MULTILINE)
    assert list(map(html.unescape, bodies)) == steps
    assert PlotGraph.from_json(written("graph")).sentences(len(steps) - 1) == steps[1:]


def test_graphviz_draws_the_text(program):
    drawn = subprocess.run(
        [program("dot"), "-Tsvg"], input=export(plot(AWKWARD), "dot"), capture_output=True, text=True, check=True
    )
    assert [text.text.replace("\xa0", " ") for text in ET.fromstring(drawn.stdout).findall(".//{*}text")] == AWKWARD


def test_inkjs_plays_the_text(program):
    played = subprocess.run(
        [program("node"), "-e", PLAY],
        input=export(plot(AWKWARD), "ink"),
        capture_output=True,
        text=True,
        cwd=Path(__file__).parent.parent,
    )
    assert json.loads(played.stdout or played.stderr) == [AWKWARD[0], *(text for text in AWKWARD[1:] for _ in range(2))]


def test_twee_has_story_data_positions_and_whole_links():
    text = export(plot(AWKWARD), "twee")
    data = json.loads(text.split(":: StoryData\n")[1].split("\n\n")[0])
    assert uuid.UUID(data["ifid"]).version == 4 and data["ifid"].isupper() and data["start"] == "n0"
    assert re.findall(r"^\[\[[^\]>|]+->(n\d+)\]\]$", text, re.MULTILINE) == ["n1", "n2", "n3", "n4", "n5"]
    assert len(set(re.findall(r'"position": "(\d+,\d+)"', text))) == 6


@pytest.mark.parametrize("format", ["graphml", "svg"])
def test_control_characters_do_not_break_xml(format):
    assert "ab c" in ET.tostring(ET.fromstring(export(plot(["a\x00\x1bb\nc", "d"]), format)), "unicode")


def test_a_graph_draws_itself_without_overlaps(planner):
    graph = planner.generate("Ada robbed a bank.")
    spots = [group.get("transform") for group in ET.fromstring(graph._repr_svg_()).findall("{*}g")]
    assert len(set(spots)) == len(graph) >= 25

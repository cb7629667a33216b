import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import storyplanner
from storyplanner.stories import PACKS, SAMPLES

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "storyplanner"]


@pytest.mark.parametrize("arguments", [["--help"], ["generate", "--help"], ["plugins"]])
def test_help_and_plugins_import_nothing_heavy(arguments, tmp_path):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, text=True, cwd=tmp_path
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (
        run.returncode == 0
        and "typer" in imported
        and imported.isdisjoint({"torch", "spacy", "gensim", "scipy", "sklearn"})
    )


def test_generate_as_json(cli):
    run = cli("generate", "Ada robbed a bank.", "--scorer", "ppmi", "--plots", 2, "--length", 3, "--format", "json")
    result = json.loads(run.stdout)
    assert "robbed a bank" in run.stderr and result["seed"]["cast"][0]["mentions"] == [{"start": 0, "end": 3}]
    assert [len(plot["steps"]) for plot in result["plots"]] == [3, 3]
    step = result["plots"][0]["steps"][0]
    assert set(step["scores"]) == {"ppmi"} and {"verb", "negated", "subject", "object", "obliques", "sentence"} <= set(
        step["event"]
    )


def test_the_same_plots_in_another_process(cli, tmp_path):
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    arguments = ["generate", "Ada met Ben.", "--goal", "forgive"]
    assert (
        subprocess.check_output([*COMMAND, *arguments], env=environment, text=True, cwd=tmp_path)
        == cli(*arguments).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", ""], "seed is empty"),
        (["generate", "?!"], "no words"),
        (["generate", "El lobo come una oveja."], "doesn't look like English"),
        (["generate", "Ada ran.", "--scorer", "pmi"], "Did you mean 'ppmi'"),
        (["generate", "Ada ran.", "--scorer", "dist-vecs"], "has no trained 'dist-vecs'"),
        (["generate", "Ada ran.", "--pack", "nowhere"], "No pack 'nowhere'"),
        (["generate", "Ada ran.", "--pack", "."], "is not a pack"),
        (["generate", "Ada ran.", "--format", "pdf"], "No exporter 'pdf'"),
        (["generate", "Ada ran.", "--length", "0"], "from 1 to 200"),
        (["generate"], "Give one of"),
        (["generate", "--from", "missing.json"], "No such file"),
        (["events", "missing.txt"], "No file or folder"),
        (["eval", "mcnx", SAMPLES], "Did you mean 'mcnc'"),
        (["eval", "mcnc", SAMPLES, "--context", "90"], "smaller --context"),
        (["eval", "ordering", SAMPLES, "--encoding", "verb", "--scorer", "kenlm"], "--scorer kenlm:encoding=verb"),
        (["plugins", "new", "../x"], "can't name a plugin"),
    ],
)
def test_a_mistake_gets_one_message(cli, arguments, message):
    run = cli(*arguments)
    assert (run.returncode, run.stdout) == (1, "") and message in run.stderr and len(run.stderr.splitlines()) == 1


def test_output_never_replaces_a_file_unasked(cli, tmp_path):
    (tmp_path / "novel.txt").write_text("mine")
    assert "left alone" in cli("generate", "Ada ran.", "-o", "novel.txt").stderr
    assert (tmp_path / "novel.txt").read_text() == "mine"
    assert cli("generate", "Ada ran.", "-o", "novel.txt", "--force").returncode == 0
    assert "Plot 3" in (tmp_path / "novel.txt").read_text()


def test_a_file_of_seeds(cli, tmp_path):
    (tmp_path / "seeds.txt").write_text("Ada ran.\r\n\r\n?!\r\nBen sang.\r\n")
    run = cli("generate", "--seeds", "seeds.txt", "--format", "json", "--plots", 1)
    assert [json.loads(line)["seed"]["text"] for line in run.stdout.splitlines()] == ["Ada ran.", "Ben sang."]
    assert run.returncode == 1 and "seeds.txt:3" in run.stderr


def test_going_on_from_a_saved_step(cli):
    cli("generate", "Ada met Ben.", "--plots", 1, "--length", 3, "--format", "graph", "-o", "g.json")
    first = json.loads(cli("generate", "--from", "g.json", "--format", "json").stdout)["plots"][0]["steps"]
    more = json.loads(
        cli("generate", "--from", "g.json", "--step", first[1]["node"], "--length", 4, "--format", "json").stdout
    )
    assert all(plot["steps"][:2] == first[:2] and len(plot["steps"]) == 6 for plot in more["plots"])


def test_standard_input_and_a_closed_pipe(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "events", "-", "--format", "json"], cwd=tmp_path, **pipes) as process:
        process.stdin.write(SAMPLES.read_bytes())
        process.stdin.close()
        assert json.loads(process.stdout.readline())["id"] == "sample-01"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_leaves_no_traceback(corpus, tmp_path):
    command = [*COMMAND, "train", corpus.folder, "-o", "pack", "--scorer", "sequence:epochs=9999"]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=default) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read() and process.wait() == 130


def test_a_new_plugin_passes_its_own_test(cli, tmp_path):
    assert cli("plugins", "new", "my-idea").returncode == 0
    assert cli("plugins", "check", "my-idea/storyplanner_my_idea.py").stdout.count("ok ") == 8
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path / "my-idea", capture_output=True, text=True
    )
    assert "8 passed" in run.stdout


def test_the_wheel_is_whole_and_runs_beside_a_users_own_modules(tmp_path):
    folders = ["app", "planner", "extractors", "plugins", "eval", "stories"]
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True).splitlines()
    for name in (name for name in listed if (ROOT / name).exists()):
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).symlink_to(ROOT / name)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, tmp_path / "source"],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        expected = {
            f"storyplanner/{name.removeprefix('app/')}"
            for name in listed
            if name.split("/")[0] in folders and (ROOT / name).exists()
        }
        assert expected == {name for name in wheel.namelist() if name.startswith("storyplanner/")}
    (tmp_path / "home" / "plugins").mkdir(parents=True)
    for file in ("eval.py", "plugins/__init__.py"):
        (tmp_path / "home" / file).write_text("raise SystemExit('the user\\'s own module was imported')")
    code = "import storyplanner.cli as cli; print(cli.__file__); cli.main()"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output(
        [sys.executable, "-c", code, "generate", "Ada ran."], cwd=tmp_path / "home", env=environment, text=True
    )
    assert str(tmp_path / "site") in out and "Plot 3" in out


def test_the_starter_packs_fit_their_budget_and_hold_only_data():
    files = [file for file in PACKS.rglob("*") if file.is_file() and file.name != ".lock"]
    assert sum(file.stat().st_size for file in files) < 45_000_000
    assert {file.name.partition(".")[2] for file in files} <= {
        "json",
        "json.gz",
        "npz",
        "npz.zst",
        "arpa.gz",
        "parquet",
    }


def test_an_option_that_takes_one_value_is_refused_twice(cli):
    run = cli("eval", "mcnc", SAMPLES, "--pack", "films", "--pack", "tales")
    assert run.returncode == 2 and "--pack was given more than once" in run.stderr


def test_what_a_plugin_prints_stays_out_of_the_results(tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os, storyplanner\nprint('imported')\n"
        "@storyplanner.hookimpl\n"
        "def register_scorers(register): register('loud', lambda *_: print('python') or os.write(1, b'native'))\n"
    )
    arguments = ["generate", "Ada ran.", "--plugin", "loud.py", "--scorer", "loud", "--length", "1", "--format", "json"]
    run = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(run.stdout)["plots"] and all(word in run.stderr for word in ("imported", "python", "native"))


def test_a_new_proposer_passes_its_checks_and_plans(cli):
    assert cli("plugins", "new", "my-steps", "--proposer").returncode == 0
    file = "my-steps/storyplanner_my_steps.py"
    assert cli("plugins", "check", file).stdout.count("ok ") == 6
    run = cli("generate", "Ada ran.", "--plugin", file, "--proposer", "my-steps", "--plots", 1, "--format", "json")
    assert [step["source"]["proposer"] for step in json.loads(run.stdout)["plots"][0]["steps"]] == ["my-steps"] * 8


def test_a_clone_with_windows_line_ends_has_whole_packs(tmp_path):
    subprocess.run(["git", "clone", "-q", "-c", "core.autocrlf=true", ROOT, tmp_path], check=True)
    for folder in ("stories/packs/films", "stories/packs/tales", "tests/fixtures/formats/v1/pack"):
        pack = storyplanner.open_pack(tmp_path / folder)
        assert pack["blend"].weights and pack.predicate_grs
    assert b"\r" not in (tmp_path / ".ci" / "run").read_bytes()


def test_the_cast_can_be_stated_and_is_saved(cli, tmp_path):
    run = cli(
        "generate", "Ines met Tomas.", "--cast", "Ines: woman, 34, Tomas's sister", "--format", "graph", "-o", "g.json"
    )
    graph = storyplanner.PlotGraph.load(tmp_path / "g.json")
    ines = graph.step(0).cast[0]
    assert (ines.gender, ines.age, ines.noun, ines.owner) == ("female", 34, "sister", 1) and "aged 34" in run.stderr
    assert graph.brief.cast == ("Ines: woman, 34, Tomas's sister",)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyplanner import Context, Event, Registry, StoryplannerError
from storyplanner.planner import scores

HOOK = "import storyplanner\n@storyplanner.hookimpl\ndef {hook}(register): register({name!r}, lambda context, event: {value})\n"


def plugin(tmp_path, file, hook="register_scorers", name="mine", value="1.0"):
    (tmp_path / file).write_text(HOOK.format(hook=hook, name=name, value=value))
    return tmp_path / file


def test_broken_plugins_are_named_and_the_rest_work(tmp_path):
    (tmp_path / "crash.py").write_text("import no_such_module")
    files = [
        tmp_path / "crash.py",
        plugin(tmp_path, "typo.py", hook="register_scorer"),
        plugin(tmp_path, "thief.py", name="ppmi"),
    ]
    registry = Registry([*files, plugin(tmp_path, "good.py")])
    crash, thief, typo = sorted(registry.problems)
    assert "crash.py" in crash and "no_such_module" in crash
    assert "typo.py" in typo and "Did you mean 'register_scorers'" in typo
    assert "thief.py" in thief and "'ppmi' is taken" in thief
    assert registry.scorer("ppmi").trainable
    assert scores(registry.scorer("mine"), [Context()], [[Event("go")]])[0].tolist() == [1.0]


@pytest.mark.parametrize(
    ("value", "message"), [("float('nan')", "NaN"), ("[1, 2]", "shape"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_bad_answer_names_its_scorer(tmp_path, value, message):
    scorer = Registry([plugin(tmp_path, "bad.py", value=value)]).scorer("mine")
    with pytest.raises(StoryplannerError, match=f"'mine'.*{message}"):
        scores(scorer, [Context()], [[Event("go")]])


def test_a_spec_has_one_spelling(registry):
    assert registry.scorer("kenlm: order=3, encoding=verb,prune=-1").spec == "kenlm:encoding=verb,order=3"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("pmi", "Did you mean 'ppmi'"),
        ("kenlm:order=9", "<= 6"),
        ("kenlm:ordr=3", "Did you mean 'order'"),
        ("kenlm:3", "key=value"),
    ],
)
def test_a_bad_spec(registry, spec, message):
    with pytest.raises(StoryplannerError, match=message):
        registry.scorer(spec)


@given(
    options=st.lists(st.sampled_from(["order", "prune", "file", "=", ",", ":", "3", "-", " ", "x"]), max_size=7).map(
        "".join
    )
)
def test_any_spec_is_refused_or_reads_back(registry, options):
    try:
        spec = registry.scorer(f"kenlm:{options}").spec
    except StoryplannerError:
        return
    assert registry.scorer(spec).spec == spec


def test_pluggys_order_and_wrappers_work_across_plugins(tmp_path):
    hook = "import storyplanner\n@storyplanner.hookimpl({option})\ndef register_rules(register):\n    {body}\n"
    bodies = {
        "trylast=True": "register('last', print)",
        "": "register('plain', print)",
        "tryfirst=True": "register('first', print)",
        "wrapper=True": "register('before', print); results = yield; register('after', print); return results",
    }
    for number, (option, body) in enumerate(bodies.items()):
        (tmp_path / f"{number}.py").write_text(hook.format(option=option, body=body))
    rules = Registry(sorted(tmp_path.glob("*.py"))).rules
    assert list(rules) == ["before", "first", "story", "plain", "last", "after"]
    assert rules.origins["after"] == str(tmp_path / "3.py")


def test_a_hook_that_raises_leaves_out_its_own_plugin_alone(tmp_path):
    (tmp_path / "bad.py").write_text(
        "import storyplanner\n@storyplanner.hookimpl\ndef register_scorers(register): 1 / 0"
    )
    registry = Registry([tmp_path / "bad.py", plugin(tmp_path, "good.py")])
    assert {"ppmi", "mine"} <= set(registry.scorers) and ["bad.py" in problem for problem in registry.problems] == [
        True
    ]

"""Finds a spaCy pipeline, fetching it once into the user's cache if it isn't installed."""

import importlib.metadata
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.progress import log

_FETCHABLE = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf")
_FETCH_SECONDS = 600


def cache_folder() -> Path:
    return Path(os.environ.get("STORYPLANNER_CACHE") or platformdirs.user_cache_path("storyplanner"))


def locate_pipeline(model: str) -> str:
    """Return what `spacy.load` takes for a pipeline's name or folder. Raises `StoryplannerError` if there is none."""
    if (Path(model) / "config.cfg").is_file() or (model.isidentifier() and importlib.util.find_spec(model)):
        return model
    if model not in _FETCHABLE:
        raise StoryplannerError(f"No spaCy pipeline {model!r}. Install it, or name its folder.")
    folder = cache_folder() / model
    if not folder.exists():
        try:
            _fetch(model, folder)
        except (OSError, subprocess.SubprocessError) as error:
            cause = (
                f"{folder.parent} can't be written (set STORYPLANNER_CACHE to a folder that can)"
                if isinstance(error, OSError)
                else "the download failed (is there a network?)"
            )
            raise StoryplannerError(
                f"The spaCy model {model} is needed, and {cause}. "
                f"To install it yourself: python -m spacy download {model}"
            ) from error
    return str(folder)


def pipeline_version(model: str) -> str:
    """Return a pipeline's name and version, without loading it."""
    source = locate_pipeline(model)
    if not Path(source).is_dir():
        return f"{model} {importlib.metadata.version(model)}"
    meta = json.loads((Path(source) / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']} {meta['version']}"


def _fetch(model: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    log.warning("Fetching the spaCy model %s into %s. This happens once.", model, folder.parent)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        prefix = str(Path(scratch) / "model")
        if shutil.which("micromamba"):
            command = ["micromamba", "create", "-y", "-p", prefix, "--no-deps", "-c", "conda-forge"]
            command += ["--root-prefix", str(Path(scratch) / "root"), f"spacy-model-{model}=3.8"]
        else:
            command = [sys.executable, "-I", "-m", "spacy", "download", model, "--no-deps", "--target", prefix]
        subprocess.run(command, check=True, capture_output=True, timeout=_FETCH_SECONDS, stdin=subprocess.DEVNULL)
        config = next(Path(prefix).rglob("config.cfg"), None)
        if config is None:
            raise subprocess.SubprocessError("no model arrived")
        try:
            config.parent.rename(folder)
        except OSError:
            if not folder.exists():  # otherwise another process got there first
                raise

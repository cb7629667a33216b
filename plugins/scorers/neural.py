"""What the two torch scorers share: choosing a device and precision, and storing weights."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch import nn

from storyplanner.planner import StoryplannerError
from storyplanner.plugins.scorers.tables import dequantize, load_tables, quantize, save_tables

_WEIGHTS = "weights.npz"


def choose_device(name: str) -> torch.device:
    """Return the device that `--device` names. "auto" is a CUDA GPU where there is one."""
    try:
        device = torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0][:120]
        raise StoryplannerError(f"Can't train on the device {name!r}: {cause}. Try --device cpu.") from error
    return device


def fast_precision(device: torch.device) -> Any:
    """Return a context that multiplies in bfloat16 where the hardware does, and changes nothing elsewhere."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported())
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.autocast("cpu", torch.bfloat16, enabled=device.type == "cpu" and native)


def save_network(folder: Path, words: Iterable[str], network: nn.Module) -> None:
    weights = {name: tensor.detach().float().cpu().numpy() for name, tensor in network.state_dict().items()}
    save_tables(folder / _WEIGHTS, words, **quantize(weights))


def load_weights(folder: Path) -> tuple[dict[str, int], dict[str, torch.Tensor]]:
    index, arrays = load_tables(folder / _WEIGHTS)
    return index, {name: torch.as_tensor(values) for name, values in dequantize(arrays).items()}

"""Named arrays in one file: an .npz under Zstandard, which packs small integers tighter than zip, and is quicker."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def save_arrays(file: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    packed = BytesIO()
    np.savez(packed, **arrays)  # type: ignore[arg-type]
    with pa.output_stream(file, compression="zstd") as stream:
        stream.write(packed.getbuffer())


def load_arrays(file: Path) -> dict[str, NDArray[Any]]:
    with pa.input_stream(file, compression="zstd") as stream:
        return dict(np.load(BytesIO(stream.read())))

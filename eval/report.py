"""The result of an evaluation, as a table, JSON, Markdown or a chart."""

import io
import json
from dataclasses import asdict, dataclass, field
from typing import Literal

Format = Literal["text", "json", "markdown", "svg", "png"]


@dataclass
class Result:
    """One row. `accuracy` is the report's measure in percent, and `low` and `high` bound its 95% interval."""

    scorer: str
    accuracy: float
    low: float
    high: float
    ties: int = 0
    control: bool = False
    against: str | None = None  # the row that `p` compares it with, by a paired test
    p: float | None = None
    extra: dict[str, float] = field(default_factory=dict)


@dataclass
class Report:
    task: str
    signature: str
    questions: int
    results: list[Result]
    measure: str = "accuracy"

    def __getitem__(self, scorer: str) -> Result:
        return {result.scorer: result for result in self.results}[scorer]

    def __str__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
        return "\n".join([self._title(), *map(str.rstrip, lines), f"signature: {self.signature}"])

    def render(self, format: Format = "text") -> str | bytes:
        if format == "json":
            record = asdict(self)
            for result in record["results"]:
                result.update(result.pop("extra"))
            return json.dumps(record)
        if format == "markdown":
            header, *rows = self._rows()
            table = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
            return "\n".join([self._title(), "", *table, "", f"Signature: `{self.signature}`", ""])
        return str(self) if format == "text" else self._chart(format)

    def _title(self) -> str:
        return f"{self.signature.partition('|')[0]}: {self.questions:,} questions"

    def _rows(self) -> list[list[str]]:
        names = dict.fromkeys(name for result in self.results for name in result.extra)
        extras = [name for name in names if not name.endswith(("_low", "_high"))]
        rows = [["", self.measure, "95% interval", *(name.replace("_", " ") for name in extras), "ties", "paired test"]]
        for r in self.results:
            figures = [f"{r.accuracy:.1f}", f"{r.low:.1f} to {r.high:.1f}", *(_extra(r, name) for name in extras)]
            test = "" if r.p is None else f"p {'< 0.001' if r.p < 0.001 else f'= {r.p:.3f}'} against {r.against}"
            rows.append([r.scorer + " (control)" * r.control, *figures, str(r.ties or ""), test])
        used = [any(column[1:]) for column in zip(*rows, strict=True)]
        return [[cell for cell, keep in zip(row, used, strict=True) if keep] for row in rows]

    def _chart(self, format: str) -> bytes:
        from matplotlib.figure import Figure

        results = self.results[::-1]
        figure = Figure(figsize=(7, 1.2 + 0.35 * len(results)), layout="constrained")
        axes = figure.subplots()
        errors = [[max(r.accuracy - r.low, 0) for r in results], [max(r.high - r.accuracy, 0) for r in results]]
        colours = ["#b4b9c2" if result.control else "#3b6ea5" for result in results]
        bars = axes.barh([r.scorer for r in results], [r.accuracy for r in results], xerr=errors, color=colours)
        axes.bar_label(bars, fmt="%.1f", padding=4)
        axes.set(title=self._title(), xlabel=f"{self.measure} (%), with 95% intervals; controls in grey")
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(stream := io.BytesIO(), format=format, dpi=150)
        return stream.getvalue()


def _extra(result: Result, name: str) -> str:
    if name not in result.extra:
        return ""
    low, high = result.extra.get(f"{name}_low"), result.extra.get(f"{name}_high")
    return f"{result.extra[name]:g}" + ("" if low is None else f" ({low:g} to {high:g})")

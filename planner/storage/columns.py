"""Records to and from Arrow, a column at a time: many times faster than going through a dict for each record."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, compress, pairwise, repeat
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
from msgspec import inspect


def _present(kind: inspect.Type) -> inspect.Type:
    """Strip `| None`: every Arrow column may hold nulls."""
    if isinstance(kind, inspect.UnionType):
        return next(part for part in kind.types if not isinstance(part, inspect.NoneType))
    return kind


def _to_array(values: Sequence[Any], kind: inspect.Type) -> Any:
    match _present(kind):
        case inspect.StructType(fields=fields):
            there = np.array([value is not None for value in values], dtype=bool)
            present = list(compress(values, there))
            columns = [_to_array(list(map(attrgetter(field.name), present)), field.type) for field in fields]
            packed = pa.StructArray.from_arrays(columns, [field.name for field in fields])
            return packed if there.all() else packed.take(pa.array(np.cumsum(there) - 1, mask=~there))
        case inspect.VarTupleType(item_type=item):
            offsets = pa.array(list(accumulate(map(len, values), initial=0)), pa.int32())
            return pa.ListArray.from_arrays(offsets, _to_array(list(chain.from_iterable(values)), item))
        case inspect.BoolType():
            return pa.array(values, pa.bool_())
        case inspect.IntType():
            return pa.array(values, pa.int64())
        case inspect.FloatType():
            return pa.array(values, pa.float32())
        case _:
            return pa.array(values, pa.string())


def _from_array(array: Any, kind: inspect.Type) -> list[Any]:
    if array.null_count:
        values = np.full(len(array), None, dtype=object)
        present = _from_array(array.drop_null(), kind)
        values[array.is_valid().to_numpy(zero_copy_only=False)] = np.fromiter(present, object, len(present))
        return values.tolist()  # type: ignore[no-any-return]
    match _present(kind):
        case inspect.StructType(cls=cls, fields=fields):
            stored = {column.name for column in array.type}
            columns = (
                _from_array(array.field(f.name), f.type) if f.name in stored else repeat(f.default) for f in fields
            )
            return list(map(cls, *columns))
        case inspect.VarTupleType(item_type=item):
            items = tuple(_from_array(array.flatten(), item))
            offsets = array.offsets.to_numpy()
            return [items[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]
        case _:
            # Arrow makes one Python string for each distinct value here, where `to_pylist` makes one a row.
            if pa.types.is_string(array.type):
                coded = array.dictionary_encode()
                return list(coded.dictionary.to_numpy(zero_copy_only=False)[coded.indices.to_numpy()].tolist())
            return list(array.to_numpy(zero_copy_only=False).tolist())


_type_of = cache(inspect.type_info)


def to_table(records: Sequence[Any], cls: type) -> Any:
    """Return an Arrow table with a row for each record and a column for each field of `cls`."""
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(_to_array(records, _type_of(cls)))])


def from_batch(batch: Any, cls: type) -> list[Any]:
    """Return the records of an Arrow record batch. A field that has no column gets its default."""
    return _from_array(batch.to_struct_array(), _type_of(cls))

"""Encodes experiments straight from NumPy's buffers.

The protobuf library would take each value as a Python float, which is many times slower. A packed
array of doubles is only their bytes after a length, and a message may be given in several parts,
so these fields are appended to a request that the library has encoded.
"""
import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from .connection import Buffer
from .tables import Table
from .v1 import silenced_pb2 as pb

# Rows are converted in blocks of about so many values, zeros included.
BLOCK_VALUES = 1 << 21
SPARSE = pb.Values(sparse=True).SerializeToString()

# Buffers that stand for their concatenation.
Parts = list[Buffer]

# Keeps a request within the daemon's limit on fields.
MOST_EXPERIMENTS = 50_000


def varint(number: int) -> bytes:
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)


@functools.lru_cache(maxsize=1 << 12)
def heading(number: int, length: int) -> bytes:
    """What comes before the content of a length-delimited field."""
    return varint(number << 3 | 2) + varint(length)


def field(number: int, parts: Parts) -> Parts:
    return [heading(number, sum(map(len, parts))), *parts]


def position_codes(genes: int) -> npt.NDArray[np.uint8]:
    """A row for each gene: its position as a varint. All are padded to one width, as is allowed."""
    width = len(varint(genes))
    codes = (np.arange(genes)[:, None] >> 7 * np.arange(width) & 0x7F).astype(np.uint8)
    codes[:, :-1] |= 0x80
    return codes


def as_bytes(array: npt.NDArray[Any]) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def canonical(values: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    """Equal numbers get equal bytes: one zero, and one NaN."""
    return np.where(np.isnan(values), np.nan, values + 0.0)


def pack_values(table: Table) -> Iterator[Parts]:
    """The content of each experiment's Values."""
    codes = position_codes(len(table.genes))
    step = max(1, BLOCK_VALUES // len(table.genes))
    for first in range(0, len(table), step):
        block = table.matrix[first:first + step]
        sparse = hasattr(block, "tocsr")
        if sparse:
            block = block.tocsr().astype("<f8", copy=True)
            block.sum_duplicates()
            block.eliminate_zeros()
            values, ends = block.data, block.indptr.tolist()
            positions = codes.take(block.indices, axis=0)
        else:
            if hasattr(block, "mask"):
                block = block.astype(float).filled(np.nan)
            values = np.ascontiguousarray(block, "<f8")
            values, ends = values.reshape(-1), range(0, values.size + 1, len(table.genes))
        if table.ids is None:
            values = canonical(values)
        doubles = as_bytes(values)
        for start, end in zip(ends, ends[1:]):
            parts = field(pb.Values.VALUES_FIELD_NUMBER, [doubles[8 * start:8 * end]])
            if sparse:
                parts += [SPARSE, *field(pb.Values.POSITIONS_FIELD_NUMBER,
                                         [as_bytes(positions[start:end])])]
            yield parts


def pack_experiments(table: Table, labels: Sequence[bytes]) -> Iterator[Parts]:
    """Each experiment as a field of a SendRequest."""
    seen: Counter[int] = Counter()
    for row, values in enumerate(pack_values(table)):
        if table.ids is None:
            content = hash(b"".join(values))
            name = pb.Experiment(earlier=seen[content]).SerializeToString()
            seen[content] += 1
        else:
            name = table.ids[row].encode()
            name = heading(pb.Experiment.ID_FIELD_NUMBER, len(name)) + name
        yield field(pb.SendRequest.EXPERIMENTS_FIELD_NUMBER, [
            name + labels[row], *field(pb.Experiment.VALUES_FIELD_NUMBER, values)])


def split(experiments: Iterable[Parts], room: int) -> Iterator[tuple[int, Parts]]:
    """Groups of up to `room` bytes, or of one experiment: their count, and a field of a Request."""
    group: Parts = []
    count = size = 0
    for parts in experiments:
        length = sum(map(len, parts))
        if count and size + length > room or count == MOST_EXPERIMENTS:
            yield count, field(pb.Request.SEND_FIELD_NUMBER, group)
            group, count, size = [], 0, 0
        group += parts
        count += 1
        size += length
    yield count, field(pb.Request.SEND_FIELD_NUMBER, group)

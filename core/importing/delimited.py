"""CSV and tab text, a few megabytes at a time."""

import codecs
import re
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.arrays import Array, Floats, Ints
from core.importing import limits, tokens
from core.importing.cells import Cell, Cells, Coded
from core.problems import refusal

BLOCK_BYTES = 4 << 20
FEW_ROWS = 2000  # in a block: each column then costs more in overhead than in work
DELIMITERS = ",\t;|"


@dataclass(eq=False)
class Fields:
    """Rows of text, as spans of the bytes that were read."""

    data: Array
    encoding: str
    starts: Ints
    ends: Ints
    firsts: Ints
    widths: Ints
    lengths: Ints
    first_line: int
    fraction: float
    cut_short: bool

    def rows(self, start: int, stop: int) -> list[list[Cell]]:
        widths = self.widths[start:stop].astype(np.int64)
        bounds = np.concatenate([[0], np.cumsum(widths)])
        rows = np.repeat(np.arange(start, start + len(widths)), widths)
        codes, cells = self.coded(rows, np.arange(bounds[-1]) - np.repeat(bounds[:-1], widths))
        flat = np.array(cells, object)[codes].tolist()
        return [flat[low : low + width] for low, width in zip(bounds.tolist(), widths.tolist(), strict=False)]

    def coded(self, rows: Ints, columns: Ints) -> Coded:
        present = columns < self.widths[rows]
        fields = (self.firsts[rows] + columns) * present
        starts, ends = self.starts[fields] * present, self.ends[fields] * present
        table = np.full(2 << len(rows).bit_length(), -1, np.int32)
        codes, pool = np.empty(len(rows), np.int64), np.empty(len(self.data) + 2, np.uint8)
        used = tokens.intern(self.data, starts, ends, table, codes, pool)
        # The padding keeps half a character at the very end from swallowing its separator.
        text = (pool[:used].tobytes() + b"   ").decode(self.encoding, "replace")
        return codes, list(text.replace('""', '"').split("\0")[:-1])

    def numbers(self, columns: Ints) -> Floats:
        values = np.empty((len(self.widths), len(columns)))
        tokens.parse_numbers(self.data, self.starts, self.ends, self.firsts, columns, values)
        return values

    def percents(self, columns: Ints) -> None:
        return None

    def copies(self, columns: Ints) -> None:
        return None


def delimiter_of(sample: str) -> str:
    """The delimiter that parts the most lines into the same number of fields."""
    if declared := re.match(r"sep=([,\t;|])", sample):
        return declared[1]
    # A tab beside a comma is how exports keep Excel from reading an ID as a number.
    lines = re.sub(r"\t(?=,)|(?<=,)\t", "", re.sub(r'"[^"]*"', "", sample)).splitlines()[:200]

    def agreement(delimiter: str) -> tuple[int, int]:
        counts = Counter(count for line in lines if (count := line.count(delimiter)))
        return max(((times, count) for count, times in counts.items()), default=(0, 0))

    most = max(agreement(delimiter)[0] for delimiter in DELIMITERS)
    # Rows of uneven length agree less than a stray semicolon in every line would, so near ties go by field count.
    close = [delimiter for delimiter in DELIMITERS if agreement(delimiter)[0] * 1.3 >= most]
    return max(close, key=lambda delimiter: agreement(delimiter)[::-1])


def read_delimited(path: Path, encoding: str, delimiter: str) -> Generator[Cells, None, None]:
    # A bar can be the second byte of a GB18030 character, and any byte can be half of a UTF-16 one.
    recode = encoding.startswith("utf_16") or delimiter == "|"
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    size, line, rest, block_bytes = path.stat().st_size, 1, b"", BLOCK_BYTES
    with path.open("rb") as stream:
        while block := stream.read(block_bytes):
            last = stream.tell() >= size
            data = rest + (decoder.decode(block, last).encode() if recode else block)
            if line == 1:
                data = data.removeprefix(codecs.BOM_UTF8)
            unterminated = last and not data.endswith((b"\n", b"\r"))
            data += b"\n" * unterminated
            # A final CR may be half of a CRLF.
            whole = len(data) if last else max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
            view = np.frombuffer(data, np.uint8, whole)
            starts, ends, firsts, widths = (np.empty(whole + 1, np.int32) for _ in range(4))
            count, used = tokens.split(view, ord(delimiter), starts, ends, firsts, widths)
            rest = data[used:]
            if len(rest) > limits.LINE_BYTES or (last and rest):
                raise refusal(
                    "这一行的引号没有配对，或一行长得超过了上限，文件可能不完整",
                    "请重新导出，或改正这一行",
                    place=f"第 {line + count} 行",
                )
            if count:
                firsts, widths = firsts[: count + 1], widths[:count]
                lengths = np.diff(firsts)
                cut_short = unterminated and count > 1 and lengths[-1] < lengths[-2] == lengths[-3:][0]
                codec, fraction = "utf_8" if recode else encoding, stream.tell() / size
                yield Fields(view, codec, starts, ends, firsts, widths, lengths, line, fraction, bool(cut_short))
            line += count
            if count < FEW_ROWS:
                block_bytes = 4 * BLOCK_BYTES
            if last:
                return

"""Opens a file by what it holds, whatever it is called."""

import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from charset_normalizer import from_bytes

from core.importing import limits
from core.importing.cells import Cells, Sheet
from core.importing.markup import read_markup
from core.importing.xls import read_xls
from core.importing.xlsx import read_xlsx
from core.problems import refusal
from core.progress import Progress

SAMPLE_BYTES = 1 << 20
SNIFFED_BYTES = 1 << 16
ENCODINGS = ["utf_8", "gb18030", "utf_16"]
NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\x00"): "图片",
    (b"%PDF",): " PDF 文档",
    (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"): "压缩包",
    (b"MIME-Version",): "单文件网页（MHT）",
}
_MARKUP = re.compile(r"\A\s*<(\?xml|!doctype|!--|html|head|meta|body|style|div|workbook)|<table[ >]", re.IGNORECASE)
_EXPORT_AGAIN = "请从业务系统导出 xlsx、xls 或 CSV 文件"


def open_sheets(path: Path, progress: Progress) -> Iterator[Sheet]:
    """Read each sheet's chunks before asking for the next sheet."""
    with path.open("rb") as stream:
        start = stream.read(SAMPLE_BYTES)
    if not start.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise refusal("文件是空的", "导出可能没有成功，请重新导出")
    for signatures, what in NOT_TABLES.items():
        if start.startswith(signatures):
            raise refusal(f"文件的内容是{what}，不是表格", _EXPORT_AGAIN)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        _check_size(path, limits.WORKBOOK_BYTES)
        return read_xlsx(path, progress) if start.startswith(b"PK") else read_xls(path, progress)
    _check_size(path, limits.TEXT_BYTES)
    encoding = _encoding_of(start)
    text = start[:SNIFFED_BYTES].decode(encoding, "replace").lstrip("\ufeff")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\ue000-\uf8ff]", text)) > len(text) / 20:
        raise refusal("文件的内容不是表格，或已损坏、被加密", _EXPORT_AGAIN)
    if _MARKUP.search(text):
        _check_size(path, limits.WORKBOOK_BYTES)
        return read_markup(path, encoding, progress)
    return iter([Sheet("", _text_chunks(path, encoding, text, progress))])


def _check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise refusal(
            f"文件有 {size // limits.MB:,} MB，超过 {limit // limits.MB:,} MB 的上限",
            "请按供电所或日期分成几个 CSV 文件",
        )


def _encoding_of(start: bytes) -> str:
    lines = re.match(rb"(?s).*[\r\n]\0?", start)  # in UTF-16 a zero ends the line break
    sample = lines[0] if lines else start
    # Its scores are no use here: accented names and full-width letters in UTF-8 score better as GB18030.
    fitting = from_bytes(sample, steps=1, chunk_size=128, cp_isolation=ENCODINGS, threshold=math.inf)
    found = min(fitting, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if found is None:
        raise refusal("文件的内容不是表格，或文字编码无法识别", f"{_EXPORT_AGAIN}；CSV 请用 UTF-8 或 GBK 编码")
    return found.encoding


def _text_chunks(path: Path, encoding: str, sample: str, progress: Progress) -> Iterator[Cells]:
    from core.importing.delimited import delimiter_of, read_delimited  # workbooks need not wait for numba

    chunks = read_delimited(path, encoding, delimiter_of(sample))
    # The next block is read and split while this one is typed.
    with closing(chunks), ThreadPoolExecutor(1) as pool:
        chunk = next(chunks, None)
        while chunk:
            ahead = pool.submit(next, chunks, None)
            progress(chunk.fraction)
            yield chunk
            chunk = ahead.result()

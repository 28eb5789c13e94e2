"""Opens a file by what it holds, whatever it is called."""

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

SAMPLE_BYTES = 1 << 16
# Most UTF-8 is also valid GB18030 and can score better as that, but GB18030 is hardly ever valid UTF-8.
ENCODINGS = ("utf_8", "utf_16", "gb18030")
NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\x00"): "图片",
    (b"%PDF",): " PDF 文档",
    (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"): "压缩包",
}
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
    encoding = _encoding_of(path, progress)
    text = start.decode(encoding, "replace").lstrip("\ufeff")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\ue000-\uf8ff]", text)) > len(text) / 20:
        raise refusal("文件的内容不是表格，或已损坏、被加密", _EXPORT_AGAIN)
    if re.match(r"\s*<(\?xml|!doctype|!--|html|head|meta|body|table|style|div|workbook)", text, re.IGNORECASE):
        _check_size(path, limits.WORKBOOK_BYTES)
        return read_markup(path, encoding, progress)
    return iter([Sheet("", _text_chunks(path, encoding, text, progress))])


def _check_size(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise refusal(
            f"文件有 {size // limits.MB:,} MB，超过 {limit // limits.MB:,} MB 的上限",
            "请按供电所或日期分成几个 CSV 文件",
        )


def _encoding_of(path: Path, progress: Progress) -> str:
    with path.open("rb") as stream:
        # Plain ASCII says nothing about the names further down.
        while (sample := stream.read(SAMPLE_BYTES)).isascii() and b"\0" not in sample and stream.peek(1):
            progress(0)
        line_end = max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1
        sample = sample[: line_end + (sample[line_end : line_end + 1] == b"\0")] if line_end else sample
    matches = from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=1.0)
    if not matches:
        raise refusal("文件的内容不是表格，或文字编码无法识别", f"{_EXPORT_AGAIN}；CSV 请用 UTF-8 或 GBK 编码")
    return min((match.encoding for match in matches), key=ENCODINGS.index)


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

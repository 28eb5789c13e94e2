"""xlsx and xlsm. calamine reads the values; a survey of each sheet gives its extent and telling formats."""

import re
import zlib
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from core.arrays import Array, Ints
from core.importing import limits
from core.importing.cells import Cells, Formats, Sheet, check_extent, grids, telling_format
from core.problems import refusal
from core.progress import Progress

BLOCK_BYTES = 1 << 20
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# Shares of a sheet's time: the survey, then calamine, then the rows.
SURVEYED, LOADED = 0.2, 0.7
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def read_xlsx(path: Path, progress: Progress) -> Iterator[Sheet]:
    with _damage_refused(), ZipFile(path) as archive:
        _check_sizes(archive)
        if _part(archive, "xl/workbook.xml") is None:
            raise refusal("这是压缩包或其他格式的文件，不是 xlsx 工作簿", "请先解压，或用 Excel、WPS 另存为 xlsx")
        parts, styles = _sheet_parts(archive), _telling_styles(archive)
        names = tuple(name for name, _, _ in parts)
        book = CalamineWorkbook.from_path(path)
        for number, (name, part, hidden) in enumerate(parts):
            share = progress.part(number / len(parts), (number + 1) / len(parts))
            yield Sheet(name, _chunks(archive, book, name, part, styles, share), hidden, names)


@contextmanager
def _damage_refused() -> Iterator[None]:
    damage = (BadZipFile, CalamineError, ElementTree.ParseError, zlib.error, KeyError, EOFError, NotImplementedError)
    try:
        yield
    except damage as error:
        raise refusal("工作簿已损坏或不完整", "请重新导出或下载；若 Excel 能打开，请另存一份再试") from error


def _check_sizes(archive: ZipFile) -> None:
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise refusal("文件有密码保护", "请去掉密码后另存一份")
    oversized = sum(part.file_size for part in parts) > limits.UNPACKED_BYTES or any(
        part.file_size > (limits.SHEET_BYTES if "worksheets" in part.filename else limits.STRINGS_BYTES)
        or part.file_size > max(64 * limits.MB, part.compress_size * limits.PACKING_RATIO)
        for part in parts
    )
    if oversized:
        unpacked_mb = sum(part.file_size for part in parts) // limits.MB
        raise refusal(f"工作簿解压后有 {unpacked_mb:,} MB，超过上限", "请导出为 CSV，或分成几个文件")


def _part(archive: ZipFile, name: str) -> str | None:
    """The archive's spelling of a part's name. Case does not count, and some exporters write backslashes."""
    return next((own for own in archive.namelist() if own.replace("\\", "/").casefold() == name.casefold()), None)


def _read(archive: ZipFile, name: str) -> bytes:
    return archive.read(_part(archive, name) or name)


def _sheet_parts(archive: ZipFile) -> list[tuple[str, str, bool]]:
    """Each worksheet's name, its part of the archive, and whether it is hidden."""
    relations = ElementTree.fromstring(_read(archive, "xl/_rels/workbook.xml.rels"))
    targets = {
        item.attrib["Id"]: "xl/" + item.attrib["Target"].removeprefix("/").removeprefix("xl/")
        for item in relations
        if item.attrib["Type"].endswith("/worksheet")
    }
    return [
        (sheet.attrib["name"], targets[value], sheet.get("state", "visible") != "visible")
        for sheet in ElementTree.fromstring(_read(archive, "xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value in targets
    ]


def _telling_styles(archive: ZipFile) -> dict[int, str]:
    if _part(archive, "xl/styles.xml") is None:
        return {}
    styles = ElementTree.fromstring(_read(archive, "xl/styles.xml"))
    own = {item.attrib["numFmtId"]: item.attrib["formatCode"] for item in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = [(BUILT_IN_FORMATS | own).get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf")]
    return {style: telling for style, code in enumerate(codes) if (telling := telling_format(code))}


def _chunks(
    archive: ZipFile, book: CalamineWorkbook, name: str, part: str, styles: dict[int, str], progress: Progress
) -> Iterator[Cells]:
    with _damage_refused():
        formats = _survey(archive, _part(archive, part) or part, styles, progress.part(0, SURVEYED))
        sheet = _loaded(book, name, progress.part(SURVEYED, LOADED))
    if sheet.start is None or sheet.end is None:
        return
    # iter_rows gives the empty rows above the first cell, but not the empty columns to its left.
    margin = [None] * sheet.start[1]
    rows = (margin + row for row in sheet.iter_rows(empty_as_none=True))
    for grid in grids(rows, sheet.end[0] + 1, sheet.end[1] + 1, formats):
        progress(LOADED + (1 - LOADED) * grid.fraction)
        yield grid


def _loaded(book: CalamineWorkbook, name: str, progress: Progress) -> CalamineSheet:
    """calamine cannot be interrupted, so it runs on a thread that cancelling leaves to finish alone."""
    future: Future[CalamineSheet] = Future()

    def load() -> None:
        try:
            future.set_result(book.get_sheet_by_name(name, load_merged_cells=False))
        except BaseException as error:  # a Rust panic is not an Exception
            future.set_exception(CalamineError(error))

    thread = Thread(target=load, daemon=True)
    thread.start()
    waits = 0
    while thread.is_alive():
        progress(waits / (waits + 10))
        thread.join(0.1)
        waits += 1
    return future.result()


def _survey(archive: ZipFile, part: str, styles: dict[int, str], progress: Progress) -> Formats:
    """Refuse an extent that calamine would abort on: it allocates every cell between the first and the last."""
    formats, size = Formats(), archive.getinfo(part).file_size
    height = width = count = 0
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(BLOCK_BYTES):
            progress(stream.tell() / size)
            data = rest + block
            cut = len(data) if stream.tell() >= size else max(data.rfind(b"row>"), data.rfind(b"<mergeCell "), 0)
            data, rest = data[:cut], data[cut:]
            if len(rest) > 4 * limits.LINE_BYTES:
                raise refusal("工作表的一行长得超过了上限", "请重新导出，或另存为 CSV")
            filled, places, cell_styles = _filled_cells(data, with_styles=bool(styles))
            count += filled
            height = max(height, int(places[:, 0].max(initial=-1)) + 1)
            width = max(width, int(places[:, 1].max(initial=-1)) + 1)
            check_extent(height, width)
            check_extent(count, 1)  # cells need not say where they are
            for style in styles.keys() & set(np.unique(cell_styles).tolist()):
                formats.note(styles[style], places[cell_styles == style])
            for letters, top, bottom in _MERGE.findall(data) if b"mergeCell" in data else ():
                column = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1])) - 1
                if top != bottom:
                    formats.merges.append((column, int(top) - 1, int(bottom) - 1))
    return formats


def _filled_cells(data: bytes, with_styles: bool) -> tuple[int, Ints, Ints]:
    """How many cells have content, and the row, column and style of those that have a reference."""
    text = np.frombuffer(b"    " + data + bytes(16), np.uint8)
    letter_c = np.flatnonzero(text == ord("c"))
    before, after = text[letter_c - 1], text[letter_c + 1]
    closes = letter_c[(after == ord(">")) & ((before == ord("/")) | (before == ord(":")))]
    opens = letter_c[(after == ord(" ")) & ((before == ord("<")) | (before == ord(":")))]
    if not len(opens):
        return len(closes), np.empty((0, 2), np.int64), np.empty(0, np.int64)
    if len(opens) != len(closes):
        owners = np.searchsorted(opens, closes) - 1
        closes, opens = closes[owners >= 0], opens[owners[owners >= 0]]
    references = _attribute(text, "r", opens, closes)
    columns, digits = _integers(text, references, ord("A") - 1, 1, 26)
    rows = _integers(text, digits, ord("0"), 0, 10)[0]
    styles = _integers(text, _attribute(text, "s", opens, closes), ord("0"), 0, 10)[0] if with_styles else rows * 0
    placed = (rows > 0) & (columns > 0)
    return len(closes), np.column_stack([rows, columns])[placed] - 1, styles[placed]


def _attribute(text: Array, name: str, opens: Ints, closes: Ints) -> Ints:
    """Where each cell's value of a one-letter attribute starts; 0 if it has none."""
    if (text[opens + 2] == ord(name)).all():
        return opens + 5
    found = np.flatnonzero(text == ord(name))
    found = np.append(found[(text[found + 1] == ord("=")) & (text[found - 1] == ord(" "))], len(text))
    nearest = found[np.searchsorted(found, opens)]
    return np.where(nearest < closes, nearest + 3, 0)


def _integers(text: Array, starts: Ints, zero: int, lowest: int, base: int) -> tuple[Ints, Ints]:
    """The numbers written from `starts` on, and where each ends."""
    values, at = np.zeros(len(starts), np.int64), starts.copy()
    for _ in range(7):
        digits = text[at] - np.uint8(zero)
        going = digits - np.uint8(lowest) < base
        if not going.any():
            break
        values = np.where(going, values * base + digits, values)
        at += going
    return values, at

"""Where the program keeps things, and how it writes files without risking the old ones."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from core.problems import InputError, refusal

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
SAMPLES = RESOURCES / "samples"


def user_folder() -> Path:
    """Settings, remembered mappings, models and logs. GRIDSIGHT_HOME moves it."""
    return Path(os.environ.get("GRIDSIGHT_HOME") or platformdirs.user_data_path("GridSight", appauthor=False))


def legal_name(text: str) -> str:
    """Text as part of a Windows file name."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", text)[:60].strip()


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """Write beside the target and rename over it, so that a failure leaves the old file whole."""
    draft = _draft_of(target)
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_writable(target)
        draft.replace(target)
    except OSError as error:
        raise _unwritable(target, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_writable(target: Path) -> None:
    """Refuse now what could not be saved after a long run."""
    draft = _draft_of(target)
    try:
        if target.exists():
            # Renaming would replace a read-only file, and opening is what Excel's lock denies.
            target.open("r+b").close()
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise _unwritable(target, error) from error


def _draft_of(target: Path) -> Path:
    return target.parent / f"~${uuid.uuid4().hex[:12]}.tmp"


def _unwritable(target: Path, error: OSError) -> InputError:
    if not os.path.isdir(target.parent):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        cause, remedy = "所在的文件夹不存在", "请先建好文件夹，或换一个位置"
    elif os.path.isdir(target):  # noqa: PTH112
        cause, remedy = "这是一个文件夹", "请给出文件名"
    elif isinstance(error, PermissionError):
        cause, remedy = "文件正被 Excel 或 WPS 打开，或没有写入权限", "请关闭该文件后重试，或换一个位置"
    else:
        cause, remedy = "磁盘已满、不可写，或文件名不合法", "请换一个位置或文件名"
    return refusal(f"无法保存：{cause}", remedy, file=str(target))

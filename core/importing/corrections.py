"""The user's corrections, remembered for later files with the same headers."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from core.files import replacing, user_folder
from core.importing.sources import Correction, Mapped
from core.importing.vocabulary import plain
from core.problems import refusal
from core.tables import Kind

FORMAT_VERSION = 1


def signature_of(headers: Iterable[str]) -> str:
    """Equal for the same headers in any order."""
    return hashlib.sha256("\n".join(sorted(plain(header) for header in headers if header)).encode()).hexdigest()[:16]


def load_corrections() -> dict[str, Correction]:
    """Corrections by header signature."""
    path = _store()
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise refusal("记住的列对应关系由更新版本的程序保存", "请升级程序，或删除这个文件", file=str(path))
        return {
            signature: Correction(
                Kind(entry["kind"]) if entry["kind"] else None,
                {header: Mapped(**mapped) for header, mapped in entry["columns"].items()},
                entry["ignored"],
                entry["multiply"],
            )
            for signature, entry in stored["corrections"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        # Going on without them would read the user's files in a way that they had said was wrong.
        raise refusal("记住的列对应关系已损坏", "请删除这个文件，再重新更正", file=str(path)) from error


def save_corrections(corrections: dict[str, Correction]) -> None:
    entries = {signature: asdict(correction) for signature, correction in corrections.items()}
    try:
        user_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise refusal("无法建立保存设置的文件夹", "请检查写入权限", file=str(user_folder())) from error
    with replacing(_store()) as stream:
        stream.write(json.dumps({"format": FORMAT_VERSION, "corrections": entries}, ensure_ascii=False).encode())


def _store() -> Path:
    return user_folder() / "corrections.json"

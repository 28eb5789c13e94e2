"""The log in the user's folder. It holds what support needs, and no table contents."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from core.files import user_folder

log = logging.getLogger("gridsight")


def log_path() -> Path:
    return user_folder() / "logs" / "gridsight.log"


def start_logging() -> None:
    handler: logging.Handler = logging.NullHandler()
    # A read-only profile must not stop the program.
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=3, encoding="utf-8")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[handler], force=True)
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)


def report_unexpected(error: BaseException) -> str:
    """Log a fault of the program's own, and return what to tell the user."""
    log.error("Unexpected error", exc_info=error)
    if isinstance(error, MemoryError):
        return "内存不足，本次操作没有完成。请关闭其他程序，或减少一次导入的数据后重试。"
    return f"程序遇到意外错误，本次操作没有完成。请把日志发给技术支持：{log_path()}"

"""Installed with the program: `user_path.py add|remove FOLDER` edits the user's PATH.

NSIS cannot do it safely, because it cuts strings at 1,024 characters.
"""

import sys


def edited(path: str, action: str, folder: str) -> str:
    """Every other entry stays as it was written, so that removing undoes adding exactly."""
    others = [entry for entry in path.split(";") if entry.rstrip("\\").lower() != folder.lower()] if path else []
    return ";".join([*others, folder] if action == "add" else others)


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            value, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            value, kind = "", winreg.REG_EXPAND_SZ
        winreg.SetValueEx(key, "Path", 0, kind, edited(value, *sys.argv[1:]))

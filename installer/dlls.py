"""Checks that every library a binary imports is shipped or is part of Windows.

Wine cannot show this: it has its own copies of the VC++ runtime, which a fresh Windows lacks.
"""

from pathlib import Path

import pefile

from installer.host import files_under

# Parts of Windows 10. Before adding one, check that 1809 has it.
_WINDOWS = """
advapi32 authz bcrypt bcryptprimitives comdlg32 crypt32 d3d11 d3d12 d3d9 dbghelp dwmapi dwrite dxgi gdi32 icuuc
imagehlp imm32 iphlpapi kernel32 mpr mscms netapi32 ntdll ole32 oleaut32 psapi rpcrt4 setupapi shell32 shlwapi
uiautomationcore user32 userenv uxtheme version winmm wintrust ws2_32 wtsapi32
"""


def imports_of(binary: Path) -> dict[str, list[str]]:
    """The functions that a binary imports by name, under each library's lower-case name."""
    with pefile.PE(binary, fast_load=True) as image:
        image.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
        return {
            entry.dll.decode().lower(): [each.name.decode() for each in entry.imports if each.name]
            for entry in getattr(image, "DIRECTORY_ENTRY_IMPORT", [])
        }


def unresolved_imports(folder: Path) -> list[str]:
    binaries = [path for path in files_under(folder) if path.suffix in (".dll", ".exe", ".pyd")]
    known = {path.name.lower() for path in binaries} | {f"{name}.dll" for name in _WINDOWS.split()}
    return [
        f"{library}, needed by {binary.relative_to(folder)}"
        for binary in binaries
        for library in imports_of(binary)
        if library not in known and not library.startswith("api-ms-win-")
    ]

"""The user's `Path` in the Windows registry. Other entries keep their spelling and their variables."""

import os
import sys

if sys.platform == "win32":
    import ctypes
    import winreg

    _ALL_WINDOWS, _SETTING_CHANGED, _SKIP_HUNG_WINDOWS, _MILLISECONDS = 0xFFFF, 0x1A, 0x2, 1000

    def has(folder: str) -> bool:
        entries, _kind = _read()
        return any(_names(entry, folder) for entry in entries)

    def add(folder: str) -> None:
        entries, kind = _read()
        # Before a final semicolon, so that removing the entry gives the old text back.
        end = len(entries) - 1 if entries[-1:] == [""] else len(entries)
        entries.insert(end, folder)
        _write(entries, kind)

    def remove(folder: str) -> None:
        entries, kind = _read()
        _write([entry for entry in entries if not _names(entry, folder)], kind)

    def _names(entry: str, folder: str) -> bool:
        expanded = winreg.ExpandEnvironmentStrings(entry).strip('"')
        return os.path.normcase(os.path.normpath(expanded)) == os.path.normcase(folder)

    def _read() -> tuple[list[str], int]:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
                text, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            return [], winreg.REG_EXPAND_SZ
        return text.split(";") if text else [], kind

    def _write(entries: list[str], kind: int) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
        # Explorer then reads the value again, and hands it to the terminals that it starts.
        ctypes.windll.user32.SendMessageTimeoutW(
            ctypes.c_void_p(_ALL_WINDOWS),
            _SETTING_CHANGED,
            None,
            "Environment",
            _SKIP_HUNG_WINDOWS,
            _MILLISECONDS,
            None,
        )

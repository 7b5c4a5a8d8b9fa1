"""`user_path.py add` puts the launchers' folder on the user's PATH, and `remove` takes it off.

The setup's own strings end at 1,024 characters, so it would cut a long PATH short.
"""

import sys
import winreg
from pathlib import Path

scripts = Path(__file__).with_name("Scripts")
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    folders = [folder for folder in path.split(";") if Path(folder) != scripts] if path else []
    if sys.argv[1] == "add":
        folders.append(str(scripts))
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))

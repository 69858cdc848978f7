"""Where the shaders, assets and shipped levels are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

SHADERS = _DATA / "shaders"
ASSETS = _DATA / "assets"
LEVELS = _DATA / "levels"

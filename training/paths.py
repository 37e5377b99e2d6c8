"""Where training reads and writes."""

import os
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
MODELS = HERE.parent / "models"
CACHE = Path(os.environ.get("TRAINING_CACHE", HERE / "cache"))
SOURCES = tomllib.loads((HERE / "sources.toml").read_text())

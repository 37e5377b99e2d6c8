#!/usr/bin/env bash
# Measures text and structure on labelled pages, drawn with libraries and icons that training never sees.
# Needs Debian or Ubuntu with Python 3.11, npm and Chromium.
set -euo pipefail
cd "$(dirname "$0")/../training"
[ -d .venv ] || python3 -m venv .venv
.venv/bin/pip install --quiet -r requirements-pages.txt
.venv/bin/python fetch.py screens
pages=cache/pages/held-out
rm -rf "$pages"
.venv/bin/python -m screens.render "$pages" --held-out --pages 96 --seed 200
cargo build --release --locked --quiet
.venv/bin/python -m screens.measure "$pages"

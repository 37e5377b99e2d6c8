#!/usr/bin/env bash
# Fetches fonts and text, trains, and writes the weights to models/. Arguments go to train.py.
set -euo pipefail
cd "$(dirname "$0")"
[ -d .venv ] || python3 -m venv .venv
.venv/bin/pip install --quiet -r requirements.txt
# Keeps glibc from returning each batch's memory to the system, which costs a page fault for every page of the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000
.venv/bin/python fetch.py
.venv/bin/python train.py "$@"
.venv/bin/python export.py

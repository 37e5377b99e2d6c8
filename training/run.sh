#!/usr/bin/env bash
# Fetches fonts and text, trains one of the two networks that read text, and writes it to models/:
# `run.sh reader|finder [ARGUMENTS]`.
set -euo pipefail
cd "$(dirname "$0")"
case $1 in
  reader) script=train.py ;;
  finder) script=train_finder.py ;;
  *) echo "name a network: reader or finder" >&2; exit 2 ;;
esac
shift
[ -d .venv ] || python3 -m venv .venv
.venv/bin/pip install --quiet -r requirements.txt
# Keeps glibc from returning each batch's memory to the system, which costs a page fault for every page of the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000
.venv/bin/python fetch.py
.venv/bin/python fetch.py screens
.venv/bin/python "$script" "$@"
.venv/bin/python export.py

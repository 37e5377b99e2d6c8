#!/usr/bin/env bash
# Draws pages, and trains one of the three networks that see interfaces: `screens.sh screen|controls|icons [ARGUMENTS]`.
set -euo pipefail
cd "$(dirname "$0")"
network=$1
shift
[ -d .venv ] || python3 -m venv .venv
.venv/bin/pip install --quiet -r requirements.txt
# Keeps glibc from returning each batch's memory to the system, which costs a page fault for every page of the next.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000
.venv/bin/python fetch.py screens
pages=()
if [ "$network" != icons ]; then
  pages=(cache/pages/train)
  if [ ! -d "${pages[0]}" ]; then
    .venv/bin/python -m screens.render "${pages[0]}" --pages 2800
    .venv/bin/python -m screens.qt "${pages[0]}" --pages 200
  fi
fi
.venv/bin/python -m "screens.train_$network" "${pages[@]}" "$@"

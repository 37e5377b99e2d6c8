"""Runs the Spark example in local mode. Needs Java, pyspark, and `cargo build --release`."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def test_spark_gives_the_records_that_batch_gives(tmp_path):
    environment = {
        **os.environ,
        "PATH": f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}",
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    paths = [ROOT / "corpus/images/chat.png", tmp_path / "不在.png", *(ROOT / "tests/data/kinds").glob("a*")]
    listed = tmp_path / "paths.txt"
    listed.write_text("\n".join(map(str, paths)), encoding="utf-8")
    alone = subprocess.run(["image-evidence", "batch", "--files-from", listed], env=environment, capture_output=True, check=False)

    subprocess.run([sys.executable, ROOT / "examples/spark_batch.py", listed, tmp_path / "out"], env=environment, cwd=tmp_path, check=True)

    parts = sorted((tmp_path / "out").glob("part-*"))
    assert len(parts) == 2
    assert alone.stdout.count(b"\n") == len(paths)
    assert b"".join(part.read_bytes() for part in parts) == alone.stdout

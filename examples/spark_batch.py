"""Reads a list of images on a Spark cluster: `spark-submit spark_batch.py PATHS.txt OUTPUT_DIR`.

Every worker needs `image-evidence` on its PATH, and the images under the paths that the list gives.
"""

import os
import subprocess
import sys
from collections.abc import Iterable

from pyspark.sql import SparkSession

# Starting the command costs as much as one small image, and a lost task is read again in full.
IMAGES_PER_TASK = 500


def read(paths: Iterable[str]) -> list[str]:
    # Spark already runs a task on each core.
    environment = {**os.environ, "RAYON_NUM_THREADS": "1", "RTEN_NUM_THREADS": "1"}
    command = ["image-evidence", "batch", "--files-from", "-"]
    done = subprocess.run(command, input="\n".join(paths), capture_output=True, encoding="utf-8", env=environment, check=False)
    # Status 1 with output means that some images failed, and each of those has its own error line.
    if done.returncode != 0 and not (done.returncode == 1 and done.stdout):
        raise RuntimeError(f"image-evidence ended with status {done.returncode}: {done.stderr}")
    return done.stdout.split("\n")[:-1]


def main(list_file: str, output: str) -> None:
    with SparkSession.builder.appName("image-evidence").getOrCreate() as spark:
        paths = spark.sparkContext.textFile(list_file).filter(lambda line: bool(line.strip()))
        tasks = max(paths.count() // IMAGES_PER_TASK, spark.sparkContext.defaultParallelism)
        paths.sortBy(lambda path: path, numPartitions=tasks).mapPartitions(read).saveAsTextFile(output)


if __name__ == "__main__":
    main(*sys.argv[1:])

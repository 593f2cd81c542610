"""Real Spark on this machine, for the benchmark and the tests."""

import os
import sys
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession


def start(folder: Path, executor_mb: int, connect: bool = False) -> SparkSession:
    """Two executor processes of one core each, on loopback. Their files go in `folder`."""
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="127.0.0.1",
        SPARK_LOCAL_DIRS=str(folder),
        PYSPARK_PYTHON=sys.executable,
    )
    settings: dict[str, Any] = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": f"{executor_mb}m",
        "spark.executor.memory": f"{executor_mb}m",
        "spark.task.reaper.enabled": "true",
        "spark.task.reaper.killTimeout": "2s",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "8",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.connect.grpc.binding.address": "127.0.0.1",
    }
    master, builder = f"local-cluster[2,1,{executor_mb}]", SparkSession.builder.config(map=settings)
    return (builder.remote(master) if connect else builder.master(master)).getOrCreate()

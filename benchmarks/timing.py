"""Whole processes, timed from outside."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    peak_mb: int


def run(module: str, *arguments: object) -> Cost:
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8") as process:
        while True:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            with suppress(subprocess.TimeoutExpired):
                errors = process.communicate(timeout=0.05)[1]
                break
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{errors}")
    return Cost(round(time.perf_counter() - started, 2), peak // 2**20)


def lager(*arguments: object) -> Cost:
    return run("lager_core", *arguments)


def report(work: str, **figures: object) -> None:
    print(json.dumps({"work": work} | figures, ensure_ascii=False), flush=True)

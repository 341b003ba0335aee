"""Times counting inside engines, each beside its own client running the bare query.

Usage: DUCKDB=path/to/duckdb scripts/test-servers --engines postgresql python3 tests/benchmarks/pushdown.py [PART...]
The parts are workload, billion and parquet.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import million_rows

PROGRAM: str = str(million_rows.PROGRAM)
DUCKDB: str = os.environ.get("DUCKDB", "duckdb")
POSTGRESQL: str = os.environ.get("JOINLENS_TEST_POSTGRESQL", "")
ROUNDS: int = 5


def client(command: list[str], script: str, folder: Path) -> float:
    start: float = time.perf_counter()
    subprocess.run(command, input=script, text=True, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def report(options: list[str], query: str, folder: Path) -> tuple[float, float, int]:
    """Seconds for the counts and totals, seconds for the whole report, and peak megabytes."""
    (folder / "query.sql").write_text(query)
    start: float = time.perf_counter()
    with (folder / "log").open("w") as log:
        child: subprocess.Popen[bytes] = subprocess.Popen(
            [PROGRAM, "run", "query.sql", "--statements", *options], cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        peak: int = os.wait4(child.pid, 0)[2].ru_maxrss // 1024
    whole: float = time.perf_counter() - start
    sent: list[tuple[str, str]] = re.findall(r"^-- ([0-9.]+) s: (.*)", (folder / "log").read_text(), re.MULTILINE)
    # The others fetch the result and the key tables, or serve a finding.
    counting: re.Pattern[str] = re.compile(r"Counting (?!the )|Estimating|Looking for the keys missed")
    return sum(float(seconds) for seconds, purpose in sent if counting.match(purpose)), whole, peak


def compare(name: str, bare: Callable[[], float], options: list[str], query: str, folder: Path) -> None:
    # In turns, so that a slow spell of the machine falls on both.
    turns: list[tuple[float, tuple[float, float, int]]] = [(bare(), report(options, query, folder)) for _ in range(ROUNDS)]
    alone: float = statistics.median(turn[0] for turn in turns)
    runs: list[tuple[float, float, int]] = [turn[1] for turn in turns]
    counts: float = statistics.median(run[0] for run in runs)
    whole: float = statistics.median(run[1] for run in runs)
    print(f"{name}: bare {alone:.2f} s; counts and totals {counts:.2f} s ({counts / alone:.1f} times); "
          f"whole report {whole:.2f} s; {runs[0][2]} MB", flush=True)


def workload(folder: Path) -> None:
    imports: str = million_rows.write_tables(folder, 1_000_000)
    query: str = million_rows.QUERY
    pattern: str = r"\.import --csv --skip 1 (\S+) (\S+)"
    psql: list[str] = ["psql", "-qX", POSTGRESQL]
    client(psql, re.sub(pattern, r"\\copy \2 FROM '\1' CSV HEADER", imports) + "VACUUM ANALYZE;", folder)
    compare("PostgreSQL", lambda: client(psql, query, folder), ["--connect", POSTGRESQL], query, folder)
    # On one core, wall time is the work that is done.
    os.environ["PGOPTIONS"] = "-c max_parallel_workers_per_gather=0"
    compare("PostgreSQL on one core", lambda: client(psql, query, folder), ["--connect", POSTGRESQL], query, folder)
    del os.environ["PGOPTIONS"]
    client([DUCKDB, "trips.duckdb"], re.sub(pattern, r"COPY \2 FROM '\1' (HEADER);", imports), folder)
    compare("DuckDB", lambda: client([DUCKDB, "-readonly", "trips.duckdb"], query, folder),
            ["--connect", "duckdb:trips.duckdb"], query, folder)


def billion(folder: Path) -> None:
    psql: list[str] = ["psql", "-qX", POSTGRESQL]
    client(psql, "CREATE TABLE visits AS SELECT n % 10 AS hall FROM generate_series(1, 200000) n;"
                 "CREATE TABLE posters AS SELECT n % 10 AS hall FROM generate_series(1, 50000) n; ANALYZE;", folder)
    query: str = "SELECT count(*) FROM visits v JOIN posters p ON p.hall = v.hall"
    counts, _, peak = report(["--connect", POSTGRESQL, "--timeout", "5"], query, folder)
    print(f"10^9 pairs in PostgreSQL: bare {client(psql, query, folder):.1f} s; counted in {counts:.2f} s; {peak} MB", flush=True)


def parquet(folder: Path) -> None:
    client([DUCKDB], "COPY (SELECT i AS id, (hash(i) % 1100000)::INT AS rider, (i % 90)::INT AS fare FROM range(100000000) r(i)) TO 'trips.parquet';"
                     "COPY (SELECT i::INT AS id, (i % 100)::INT AS zone FROM range(1000000) r(i)) TO 'riders.parquet';", folder)
    query: str = "SELECT r.zone, sum(t.fare) FROM {} t LEFT JOIN {} r ON r.id = t.rider GROUP BY r.zone"
    compare("100 million Parquet rows", lambda: client([DUCKDB], query.format("'trips.parquet'", "'riders.parquet'"), folder),
            ["--data", "trips.parquet", "--data", "riders.parquet"], query.format("trips", "riders"), folder)


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {"workload": workload, "billion": billion, "parquet": parquet}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()

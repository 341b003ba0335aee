"""Times `joinlens run` beside the sqlite3 shell on a chain of views, each of which joins the one before to a table.

Usage: view_chain.py [VIEWS]
"""

import statistics
import sys
import tempfile
from pathlib import Path

from million_rows import PROGRAM, measure


def chain(length: int) -> str:
    statements: list[str] = [
        "CREATE TABLE t (id INT, n INT);",
        "INSERT INTO t VALUES (1, 10), (2, 20);",
        "CREATE VIEW v0 AS SELECT id, n FROM t;",
    ]
    for i in range(1, length):
        # DISTINCT keeps SQLite from flattening the chain past its limit of 64 tables in a join.
        statements.append(f"CREATE VIEW v{i} AS SELECT DISTINCT v.id, v.n FROM v{i - 1} v JOIN t ON t.id = v.id;")
    statements.append(f"SELECT SUM(n) AS total FROM v{length - 1};")
    return "\n".join(statements)


def main() -> None:
    script: str = chain(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
    contenders: dict[str, list[str]] = {
        "joinlens, the last query": [str(PROGRAM), "run", "-", "--format", "csv"],
        "joinlens, every view's report": [str(PROGRAM), "run", "-", "--format", "json"],
        "sqlite3, the bare answer": ["sqlite3", "-csv", "-header"],
    }
    outputs: list[list[str]] = []
    with tempfile.TemporaryDirectory() as name:
        for label, command in contenders.items():
            runs: list[tuple[float, int, str]] = [measure(command, script, Path(name)) for _ in range(3)]
            print(f"{label:<30} {statistics.median(run[0] for run in runs):6.2f} s {runs[0][1]:5} MB")
            outputs.append(runs[0][2].split()[:2])
    if outputs[0] != outputs[-1]:
        sys.exit("The two answers differ.")


if __name__ == "__main__":
    main()

"""Times edits to the query of million_rows.py in one session, beside DuckDB running each on tables that it has loaded.

Usage: [DUCKDB=PROGRAM] edits.py [ROWS]
"""

import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from million_rows import DUCKDB, PROGRAM, QUERY, write_tables

RUNS: int = 5
FILTERED: str = QUERY.replace("GROUP BY", "WHERE t.fare > 10\nGROUP BY")
# Each kind of edit, as the nth of several that differ from one another.
EDITS: dict[str, Callable[[int], str]] = {
    "a space": lambda n: FILTERED.replace("FROM ", "FROM " + " " * n),
    "a comment": lambda n: f"-- Take {n}.\n{FILTERED}",
    "an ORDER BY": lambda n: FILTERED.replace(";", f" ORDER BY sum(t.fare) + {n};"),
    "the last filter": lambda n: FILTERED.replace("> 10", f"> {10 + n}"),
    "the select list": lambda n: FILTERED.replace("count(*)", f"count(*), max(t.fare) + {n}, min(t.fare + {n})"),
    "the last join": lambda n: FILTERED.replace("z.id = r.zone", f"z.id = r.zone AND z.id >= {n}"),
    "the first join": lambda n: FILTERED.replace("r.id = t.rider", f"r.id = t.rider AND r.id >= {n}"),
    "a sort of all trips": lambda n: f"SELECT id, plate FROM trips ORDER BY plate, fare + {n} DESC, id LIMIT 20;",
}


def in_joinlens(scripts: list[str], folder: Path) -> list[list[str]]:
    """The fields that edit_benchmark prints for each."""
    command: list[str] = [str(PROGRAM.parent / "tests" / "edit_benchmark"), *map(str, sorted(folder.glob("*.csv")))]
    output: str = subprocess.run(command, input="\0".join(scripts), text=True, stdout=subprocess.PIPE, check=True).stdout
    return [line.split("\t") for line in output.splitlines()]


def in_duckdb(scripts: list[str], folder: Path) -> list[tuple[float, list[str]]]:
    """The milliseconds and the rows of each."""
    loads: str = "".join(f"CREATE TABLE {path.stem} AS FROM '{path}';\n" for path in folder.glob("*.csv"))
    commands: str = loads + ".timer on\n" + "\n".join(scripts) + "\n"
    command: list[str] = [DUCKDB, "-csv", "-noheader", "-nullvalue", ""]
    output: str = subprocess.run(command, input=commands, text=True, stdout=subprocess.PIPE, check=True).stdout
    answers: list[tuple[str, str]] = re.findall(r"(.*?)Run Time \(s\): real (\S+)[^\n]*\n", output, re.DOTALL)
    return [(1000 * float(seconds), rows.splitlines()) for rows, seconds in answers]


def main() -> None:
    # Each kind starts again from the plain query.
    labelled: list[tuple[str, str]] = [("opening it", FILTERED)]
    for label, edit in EDITS.items():
        labelled += [("", FILTERED), *((label, edit(n)) for n in range(1, RUNS + 1))]
    scripts: list[str] = [script for _, script in labelled]
    with tempfile.TemporaryDirectory() as name:
        write_tables(Path(name), int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
        ours: list[list[str]] = in_joinlens(scripts, Path(name))
        theirs: list[tuple[float, list[str]]] = in_duckdb(scripts, Path(name))
    for script, fields, (_, rows) in zip(scripts, ours, theirs, strict=True):
        if sorted(fields[3].split(";")) != sorted(rows):
            sys.exit(f"The two answers differ:\n{script}")
    print(f"{'':<22}{'shown':>10}{'with previews':>16}{'DuckDB':>10}{'kept':>10}")
    for label in ["opening it", *EDITS]:
        runs: list[int] = [i for i, (own, _) in enumerate(labelled) if own == label]
        shown: float = statistics.median(float(ours[i][0]) for i in runs)
        finished: float = statistics.median(float(ours[i][1]) for i in runs)
        peer: float = statistics.median(theirs[i][0] for i in runs)
        kept: int = max(int(ours[i][2]) for i in runs) >> 20
        print(f"{label:<22}{shown:7.0f} ms{finished:13.0f} ms{peer:7.0f} ms{kept:7} MB")


if __name__ == "__main__":
    main()

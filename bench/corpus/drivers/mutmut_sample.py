"""Runs mutmut on a seeded sample of one file's mutants: SOURCE SAMPLE_SIZE REPORT.

mutmut's command line can run named mutants but cannot list them without running
them all, so this calls the pinned version's own functions.
"""

import importlib
import json
import random
import resource
import sys
from pathlib import Path

# Imported by name, because mutmut is installed only in the benchmark's scratch folder.
mutmut = importlib.import_module("mutmut.__main__")
diffs = importlib.import_module("mutmut.mutation.diff_apply")

MEMORY_BYTES = 2 << 30


def describe(name: str, source: Path) -> str:
    lines: list[str] = diffs.get_diff_for_mutant(name, path=source).splitlines()[2:]
    before, after = (" ".join(line[1:].strip() for line in lines if line.startswith(sign)) for sign in "-+")
    return f"{before} => {after}"


def main(source: Path, size: int, report: Path) -> None:
    # A mutant that allocates without end must fail alone, not end the whole confined group.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    mutmut.copy_src_dir()
    generated = mutmut.create_file_mutants(source)
    if generated.error:
        raise generated.error
    data = mutmut.SourceFileMutationData(path=source)
    data.load()
    names = sorted(data.exit_code_by_key)
    sample = random.Random(1).sample(names, min(size, len(names)))
    if sample:
        mutmut._run(sample, 1)
    data.load()
    mutants = []
    for name in sample:
        status = mutmut.status_by_exit_code[data.exit_code_by_key[name]]
        line = data.source_span_by_key[name].start_line
        mutants.append({"status": status, "line": line, "text": "" if status == "killed" else describe(name, source)})
    report.write_text(json.dumps({"population": len(names), "mutants": mutants}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))

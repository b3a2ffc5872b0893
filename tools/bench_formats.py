"""Times the reading of a large TMX against translate-toolkit (pip install translate-toolkit).

    MARIANWRAP_DATA=... python tools/bench_formats.py [--units N] [--peer-python PATH]

The file is made of the en-fr software messages, numbered so that no two units are equal. Each
unit has dates and an author, and one in ten has inline codes. Every reader runs in a process of
its own, and its time includes its imports.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import escape

from marianwrap.formats.bilingual import read_units
from marianwrap.text.languages import Pair

READ = """
from pathlib import Path
from marianwrap.formats.bilingual import read_units
from marianwrap.text.languages import Pair
count = sum(1 for unit in read_units(Path(path), Pair("en", "fr")))
"""
STORE = """
from marianwrap import Memory
with Memory(path + ".db", "en-fr") as memory:
    count = memory.add(path).read
"""
PEER_LOAD = """
from translate.storage.tmx import tmxfile
store = tmxfile.parsefile(path)
count = len(store.units)
"""
PEER_TEXT = PEER_LOAD + "count = sum(1 for unit in store.units if unit.source and unit.target)"
# Leaving at once spares the peer the seconds that freeing its tree takes.
SCRIPT = "import os, sys\npath = sys.argv[1]\n{}\nprint(count, flush=True)\nos._exit(0)"


def write_tmx(path, count):
    files = sorted(Path(os.environ["MARIANWRAP_DATA"], "data", "software").glob("*.en-fr.tsv.gz"))
    units = itertools.chain.from_iterable(read_units(file, Pair("en", "fr")) for file in files)
    texts = [
        [escape(" ".join(filter(str.isprintable, side.split()))) for side in unit[:2]]
        for unit in units
    ]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
        file.write('<header srclang="en-US" segtype="sentence" datatype="xml"/>\n<body>\n')
        for number, sides in zip(range(count), itertools.cycle(texts)):
            date = f"{datetime.fromtimestamp(1_500_000_000 + 61 * number, UTC):%Y%m%dT%H%M%SZ}"
            tail = f'<bpt i="1">&lt;b&gt;</bpt>{number}<ept i="1">&lt;/b&gt;</ept>'
            file.write(f'<tu creationdate="{date}" creationid="a" changedate="{date}">\n')
            for code, text in zip(("en-US", "fr-FR"), sides, strict=True):
                seg = f"{text} {number if number % 10 else tail}"
                file.write(f'  <tuv xml:lang="{code}">\n    <seg>{seg}</seg>\n  </tuv>\n')
            file.write("</tu>\n")
        file.write("</body>\n</tmx>\n")


def measure(python, code, path):
    started = time.perf_counter()
    child = subprocess.Popen([python, "-c", SCRIPT.format(code), path], stdout=subprocess.PIPE)
    count = child.stdout.readline()
    seconds = time.perf_counter() - started
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"a reader failed under {python}")
    return int(count), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--units", type=int, default=1_000_000)
    parser.add_argument("--peer-python", default=sys.executable, help="one with translate-toolkit")
    parser.add_argument("--write", type=Path, help="only write the TMX, to this path")
    options = parser.parse_args()
    if options.write:
        write_tmx(options.write, options.units)
        return
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.tmx"), Path(folder, "small.tmx")
        # A child's peak memory counts its parent's, so the parent stays small.
        for path, count in ((large, options.units), (small, options.units // 10)):
            command = [sys.executable, __file__, "--write", path, "--units", str(count)]
            subprocess.run(command, check=True)
        print(f"{options.units:,} units, {large.stat().st_size / 2**20:.0f} MB\n")
        print("| Reader | Units | Seconds | CPU seconds | Peak MB | Against load | Against text |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        runs = [
            ("translate-toolkit, load", options.peer_python, PEER_LOAD, large),
            ("translate-toolkit, load and get the text", options.peer_python, PEER_TEXT, large),
            ("marianwrap, read", sys.executable, READ, large),
            ("marianwrap, read and store in a memory", sys.executable, STORE, large),
            ("marianwrap, read a tenth", sys.executable, READ, small),
            ("marianwrap, read and store a tenth", sys.executable, STORE, small),
        ]
        results = [(name, path, *measure(python, code, path)) for name, python, code, path in runs]
        for name, path, count, seconds, cpu, peak in results:
            ratios = [f"{peer[3] / seconds:.2f}x" if path == large else "" for peer in results[:2]]
            print(f"| {name} | {count:,} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |", end=" ")
            print(*ratios, sep=" | ", end=" |\n")


if __name__ == "__main__":
    main()

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from marianwrap import InputError, Memory
from marianwrap.formats.units import Unit
from marianwrap.memory.inputs import pair_up
from marianwrap.text.languages import Pair
from marianwrap.text.segment import Segment


@pytest.fixture
def memory(tmp_path):
    with Memory(tmp_path / "m.db", "en-fr") as opened:
        yield opened


@pytest.fixture
def table(tmp_path):
    def write(name, *rows):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


def target(memory, text, context=""):
    (matches,) = memory.search([Segment(text, context)])
    return matches[0].target if matches else None


def index_files(memory):
    return {path for path in Path(f"{memory.path}.index").iterdir() if path.suffix != ".old"}


def test_context_then_date_then_frequency(memory):
    memory.add(
        [
            Unit("Open", "Ouvert", "state", date=100),
            Unit("Open", "Ouvrez", date=300),
            *[Unit("Open", "Ouvre", date=200)] * 5,
            *[Unit("Save", "Enregistrer")] * 2,
            Unit("Save", "Sauver"),
        ]
    )
    assert target(memory, "Open", "state") == "Ouvert"
    assert target(memory, "Open") == target(memory, "Open", "unknown") == "Ouvrez"
    assert target(memory, "Save") == "Enregistrer"


def test_a_correction_beats_a_frequent_target_and_survives_adding_the_old_file(memory, table):
    old = table("old.tsv", *[("Save", "Sauver")] * 3)
    memory.add(old)
    memory.add(table("fix.tsv", ("Save", "Enregistrer")))
    memory.add(old)
    assert target(memory, "Save") == "Enregistrer"
    memory.add(table("old.tsv", ("Save", "Sauver"), ("Quit", "Quitter")))
    assert target(memory, "Save") == "Enregistrer"


def test_an_edit_can_be_undone(memory, table):
    for word in ("Sauver", "Enregistrer", "Sauver"):
        memory.add(table("a.tsv", ("Save", word)))
        memory.add([Unit("Quit", word)])
        assert target(memory, "Save") == target(memory, "Quit") == word


def test_the_same_file_or_a_copy_changes_nothing(memory, table, caplog):
    path = table("a.tsv", ("One cat", "Un chat"), ("One cat", "Un chat"), ("Two", "Deux"))
    added = memory.add(path)
    assert (added.read, added.new) == (3, 2)
    before = memory.path.read_bytes(), index_files(memory)
    assert memory.add(path, shutil.copy(path, path.with_name("b.tsv"))).read == 0
    assert (memory.path.read_bytes(), index_files(memory)) == before
    assert "b.tsv: not added, since it is a copy of" in caplog.text


def test_a_failed_add_leaves_nothing(memory, table):
    memory.add([Unit("Kept", "Gardé")])
    good = table("good.tsv", ("Good", "Bon"))
    with pytest.raises(InputError, match="has 1 lines"):
        memory.add(good, (table("x.en", ["a"], ["b"]), table("x.fr", ["a"])))
    assert [unit.source for unit in memory.units()] == ["Kept"]
    assert memory.add(good).new == 1


@pytest.mark.parametrize(
    ("units", "message"),
    [
        ([("a", "b")], "expected Unit"),
        ([Unit("a" * 100_001, "b")], "longer than"),
        ([Unit("\ud800", "b")], "not valid Unicode"),
    ],
)
def test_bad_units(memory, units, message):
    with pytest.raises(InputError, match=message):
        memory.add(units)


def test_text_stays_text(memory):
    text = "'); DROP TABLE units; --\0 %_"
    assert memory.add([Unit(text, text, text), Unit(" ", "x")], origin=text).skipped.total() == 1
    assert target(memory, text + "!") == text
    assert memory.remove(origins=[text]) == 1


def test_sources_with_one_checksum_stay_apart(memory):
    memory.add([Unit("plumless", "un")])
    assert target(memory, "buckeroo") is None  # the same CRC-32
    memory.add([Unit("buckeroo", "deux")])
    assert memory.remove(sources=["plumless"]) == 1
    assert target(memory, "buckeroo") == "deux"


@pytest.mark.parametrize("score", ["edit", "idf", "words"])
@pytest.mark.parametrize("stored", [True, False])
def test_an_open_memory_sees_each_change(memory, score, stored):
    reader = Memory(memory.path if stored else None, "en-fr")
    writer = memory if stored else reader

    def nearest():
        (matches,) = reader.search(["Close the window now"], score, 0 if score != "idf" else -999)
        return [match.source for match in matches]

    assert nearest() == []
    writer.add([Unit("Something else altogether", "Autre chose")])
    assert nearest() == ["Something else altogether"]
    writer.add([Unit("Close the window", "Fermer la fenêtre")])
    assert nearest() == ["Close the window"]
    writer.remove(sources=["Close the window"])
    assert nearest() == ["Something else altogether"]


def test_small_additions_leave_the_large_index_alone_and_stay_few(memory):
    memory.add(Unit(f"Sentence {n}", "Phrase") for n in range(200))
    large = index_files(memory)
    for n in range(16):
        memory.add([Unit(f"Later {n}", "Plus tard")])
    assert large < index_files(memory)
    assert len(index_files(memory)) <= 5 * len(large)


def test_remove_by_origin_uncovers_the_older_target(memory, table):
    memory.add(table("a.tsv", ("Save", "Sauver")))
    later = table("b.tsv", ("Save", "Enregistrer"), ("Top secret", "Confidentiel"))
    memory.add(later)
    assert memory.remove(origins=["b.tsv"]) == 2
    assert (target(memory, "Save"), target(memory, "Top secret")) == ("Sauver", None)
    for file in (memory.path, *Path(f"{memory.path}.index").iterdir()):
        assert b"Top secret" not in file.read_bytes()
        assert b"Confidentiel" not in file.read_bytes()
    assert memory.add(later).new == 2


def test_units_may_name_their_origin_but_a_file_is_its_own(memory, tmp_path):
    memory.add([Unit("a", "x", origin="v1"), Unit("b", "y"), Unit("a", "x", origin="v1", uses=4)])
    assert memory.stats() == (2, 6, 2, 2, {"v1": 1, "api": 1})
    memory.export(tmp_path / "out.tmx")
    copy = Memory.open(tmp_path / "out.tmx", "en-fr")
    assert copy.stats().occurrences == 6
    assert copy.remove(origins=["out.tmx"]) == 2


def test_remove_refuses_to_guess(memory, table):
    memory.add(table("v1/fr.tsv", ("One", "Un")), table("v2/fr.tsv", ("Two", "Deux")))
    with pytest.raises(InputError, match="several origins"):
        memory.remove(origins=["fr.tsv"])
    with pytest.raises(InputError, match="no origin"):
        memory.remove(origins=["de.tsv"])
    with pytest.raises(InputError, match="give a list"):
        memory.remove()
    assert memory.remove(origins=["v1/fr.tsv"], sources=["Two"]) == 0
    assert memory.remove(origins=["v1/fr.tsv"]) == 1


@pytest.mark.parametrize("name", ["out.tmx", "out.tsv"])
def test_an_export_keeps_the_winners(memory, tmp_path, name):
    memory.add([Unit("Save", "Sauver")] * 9, [Unit("Open\tit\n", "Ouvert <b>", "state")])
    memory.add([Unit("Save", "Enregistrer"), Unit("Open\tit\n", "Ouvrir")], origin="fix")
    assert memory.export(tmp_path / name) == 4
    copy = Memory.open(tmp_path / name, "en-fr")
    assert target(copy, "Save") == "Enregistrer"
    assert target(copy, "Open\tit\n", "state") == "Ouvert <b>"
    assert target(copy, "Open\tit\n") == "Ouvrir"


def test_stats(memory):
    memory.add([Unit("a", "x"), Unit("a", "x"), Unit("a", "y"), Unit("b", "y"), Unit("c", "y")])
    assert memory.stats() == (4, 5, 3, 2, {"api": 4})
    assert len(memory) == 4


def test_threads_search_while_others_add_and_remove(memory):
    memory.add(Unit(f"Stable sentence <{n}>", str(n)) for n in range(50))

    def work(n):
        if n % 5 == 0:
            memory.add([Unit(f"Stable sentence <{n}>.", str(n))])
            memory.remove(sources=[f"Stable sentence <{n}>."])
        return target(memory, f"Stable sentence <{n}>!")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(50))) == list(map(str, range(50)))


def test_readers_see_the_old_memory_during_an_add(memory):
    memory.add([Unit("The old sentence", "ancienne")])
    seen = []

    def units():
        yield from (Unit(f"The new sentence {n}", "nouvelle " * 400) for n in range(1500))
        with Memory(memory.path) as reader:
            seen.append((len(reader), target(reader, "The old sentence.")))

    memory.add(units())
    assert seen == [(1, "ancienne")]


def test_what_open_refuses(memory, table, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    text = table("a.tsv", ("One", "Un"))
    for attempt, message in [
        (lambda: Memory.open(tmp_path / "absent.db", "en-fr"), "no such memory"),
        (lambda: Memory(tmp_path / "absent.db"), "language pair"),
        (lambda: Memory.open(memory.path, "fr-en"), "a memory for en-fr"),
        (lambda: Memory.open(text), "language pair"),
        (lambda: Memory(text, "en-fr"), "not a stored memory"),
        (lambda: Memory(tmp_path / "other.db", "en-fr"), "another program"),
        (lambda: Memory(tmp_path, "en-fr"), "folder"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert not (tmp_path / "absent.db").exists()
    assert text.read_text() == "One\tUn\n"
    assert Memory.open(memory.path, "en-fr-CA").pair == ("en", "fr")


def test_a_later_format_is_refused(memory):
    with closing(sqlite3.connect(memory.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="upgrade marianwrap"):
        Memory(memory.path)


def test_format_1_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old memory #1")) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    with Memory.open(tmp_path / "old memory #1") as memory:
        assert target(memory, "Open the file.", "menu") == "Ouvrir le fichier"
        assert memory.add([Unit("Open the file", "Ouvrez")]).new == 1
        assert memory.stats().sources == 1


def test_files_named_for_the_languages_pair_up():
    paths = list(map(Path, ["a.fr.gz", "b.tmx", "a.en.gz", "c.en", "d.en.tsv", "d.fr.tsv"]))
    assert pair_up(paths, Pair("en", "fr-CA")) == [paths[1], (paths[2], paths[0]), *paths[3:]]

import subprocess
import sys


def test_a_finished_run_prints_its_table_and_a_command_that_works(cli, toy_recipe, toy_run):
    ran = cli("run", toy_recipe, "--out", toy_run.folder)
    assert ran.stderr.count("up to date") == len(toy_run.stages)
    assert "Segments that are not in the memory" in ran.stdout
    tried = subprocess.run(ran.stdout.splitlines()[-1], shell=True, capture_output=True, check=True)
    assert b"ez " in tried.stdout


def test_a_dry_run_of_a_shipped_recipe_writes_nothing(cli, tmp_path):
    ran = cli("run", "en-fr", "--dry-run", "--until", "fold", cwd=tmp_path)
    assert (ran.returncode, ran.stderr.splitlines()[-1].split()) == (0, ["fold", "would", "run"])
    assert not list(tmp_path.iterdir())


def test_doctor_proves_a_forced_prefix(cli):
    ran = cli("doctor", "--devices", "cpu")
    assert ran.returncode == 0
    assert "v1.12.42" in ran.stdout
    assert "ok       a forced prefix at beam 4" in ran.stdout


def test_doctor_catches_a_marian_that_ignores_prefixes(cli, fake_marian):
    marian = fake_marian(decode="sed -u 's/\\t.*/\\t/' | REAL")
    ran = cli("doctor", "--devices", "cpu", "--marian", marian)
    assert ran.returncode == 1
    assert "mishandles forced prefixes" in ran.stderr
    assert "install_marian.sh" in ran.stderr


def test_help_imports_nothing_heavy():
    probe = "import sys, marianwrap.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "pydantic", "sacrebleu", "lxml", "sentencepiece"} & set(loaded)

"""The three ways to install, each tried outside the checkout with an empty data folder."""

import shutil

import pytest

from harness import ROOT, shell

ASK = "lexent substitute 'She has [purchased] a new car.' && lexent entail 'A poodle sleeps.' 'A dog sleeps.'"


@pytest.fixture(scope="module")
def dist():
    shell("scripts/release.py", ROOT)
    return ROOT / "target/dist"


def bare(folder, *programs):
    """Variables with which no cargo, npm or pip can be found."""
    (folder / "bin").mkdir()
    (folder / "bin/bash").symlink_to(shutil.which("bash"))
    path = ":".join(map(str, [folder / "bin", *programs]))
    return {"PATH": path, "LEXENT_HOME": str(folder / "home")}


def assert_answers(printed):
    assert printed.startswith("bought") and "\nentailed" in printed


def test_cargo_installs_from_a_git_url(tmp_path):
    shell(f"cargo install --locked --git {ROOT.as_uri()} lexent --root .", tmp_path)
    script = f"PATH=$PWD/bin:$PATH; {ASK}"
    assert_answers(shell(script, tmp_path, LEXENT_HOME=str(tmp_path / "home")))


def test_the_archive_needs_no_rust_npm_or_pip(dist, tmp_path):
    shell(f"tar xzf {dist}/*.tar.gz && mv lexent-* unpacked", tmp_path)
    variables = bare(tmp_path, tmp_path / "unpacked")
    assert_answers(shell(ASK, tmp_path, **variables))
    italian = "lexent substitute 'Una [casa] nuova.' --lang it --method lexicon"
    assert "abitazione" in shell(
        f"lexent serve --attached --listen 127.0.0.1:0 </dev/null; {italian}", tmp_path, **variables
    )
    assert not list(tmp_path.glob("unpacked/data/ngram*")) and list(
        tmp_path.glob("unpacked/liblexent_*")
    )
    assert "Princeton" in (tmp_path / "unpacked/LICENSE-DATA").read_text()
    assert "substitute" in shell(
        "bash -c '. unpacked/completions/lexent.bash; declare -f _lexent'", tmp_path
    )


def test_the_wheel_brings_its_own_server(dist, tmp_path):
    [wheel] = [path for path in dist.glob("*.whl") if not path.stem.endswith("any")]
    shell(f"python3 -m venv venv && venv/bin/pip install --quiet {wheel}", tmp_path)
    code = (
        "import lexent; print(lexent.local().entail('A poodle sleeps.', 'A dog sleeps.').entailed)"
    )
    assert shell(f'venv/bin/python -c "{code}"', tmp_path, **bare(tmp_path)) == "True\n"


def test_pip_installs_the_client_from_a_git_url(tmp_path):
    url = f"git+{ROOT.as_uri()}#subdirectory=clients/python"
    shell(f"python3 -m venv venv && venv/bin/pip install --quiet '{url}'", tmp_path)
    assert (
        shell("venv/bin/python -c 'import lexent; print(lexent.apply(\"a\"))'", tmp_path) == "a\n"
    )

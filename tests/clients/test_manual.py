"""The examples of the manual, as a reader would follow them."""

import re

import pytest

from harness import QUICK_STARTS, ROOT, examples, follow, shell


@pytest.mark.parametrize("language", QUICK_STARTS)
def test_a_quick_start_prints_an_answer_in_an_empty_folder(language, address, tmp_path):
    folder, pairs = (
        tmp_path / "empty",
        r"A poodle sleeps.\tA dog sleeps.\nIt rained.\t \nIt rained.\tIt is dry.\n",
    )
    follow("docs/clients.md", language, folder, address)
    printed = shell(f"printf '{pairs}' | {QUICK_STARTS[language]}", folder, LEXENT_SERVER=address)
    first, second, third = printed.lower().splitlines()
    assert (first, third) == ("true", "false") and "`hypothesis` is empty" in second


SECTIONS = [
    ("README.md", "Call it"),
    ("docs/guide.md", ""),
    ("docs/text.md", ""),
    ("docs/substitution.md", "Suggest"),
    ("docs/substitution.md", "Options"),
    ("docs/expansion.md", ""),
    ("docs/augment.md", ""),
    ("docs/languages.md", "Sensitive words"),
    ("docs/clients.md", "Notebooks and asyncio"),
    ("docs/http.md", "JSON"),
    ("docs/platforms.md", "spaCy"),
    ("docs/platforms.md", "Lucene, Solr and Elasticsearch"),
    ("docs/commands.md", "Ask"),
    ("docs/commands.md", "Work in bulk"),
    ("docs/commands.md", "Build and train"),
]


@pytest.mark.parametrize(("page", "heading"), SECTIONS)
def test_a_section_does_what_it_says(page, heading, address, tmp_path):
    assert any(language == "text" for language, *_ in examples(page, heading))
    follow(page, heading, tmp_path / "empty", address)


@pytest.mark.parametrize("page", ["configuration.md", "http.md", "operations.md"])
def test_every_configuration_is_accepted(page, tmp_path):
    blocks = [code for language, _, code in examples(f"docs/{page}") if language == "toml"]
    assert blocks
    for code in blocks:
        (tmp_path / "lexent.toml").write_text(code)
        assert "entailment" in shell("lexent languages --config lexent.toml", tmp_path)


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                assert anchor in [own.replace(",", "").replace(" ", "-") for own in headings], (
                    page.name
                )

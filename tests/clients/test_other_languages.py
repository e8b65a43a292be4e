"""Runs the tests that TypeScript, Go and Java keep beside their code."""

import json

import pytest

from harness import ROOT, shell

COMMANDS = {
    "typescript": "npm run build && npm test",
    "go": "go test -count=1 ./...",
    "java": "mvn --batch-mode --quiet test",
}


@pytest.mark.parametrize("language", COMMANDS)
def test_the_suite_passes(language, servers, proxy):
    breaks = proxy.breaks
    variables = {"TEST_SERVERS": json.dumps(servers), "LEXENT_SERVER": servers["plain"]}
    shell(COMMANDS[language], ROOT / "clients" / language, **variables)
    assert proxy.breaks > breaks

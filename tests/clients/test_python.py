import asyncio
import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lexent
from harness import ROOT
from lexent import LexentError, requests

CASES = json.loads((ROOT / "clients/cases.json").read_text())


class Awaited:
    """An `AsyncClient` behind blocking calls, so that both forms pass the same tests."""

    def __init__(self, *arguments, **options):
        self.arguments, self.options = arguments, options

    def __getattr__(self, name):
        async def call(*arguments, **options):
            async with lexent.AsyncClient(*self.arguments, **self.options) as client:
                reply = getattr(client, name)(*arguments, **options)
                return [own async for own in reply] if name.endswith("_all") else await reply

        return lambda *arguments, **options: asyncio.run(call(*arguments, **options))


@pytest.fixture(params=[lexent.Client, Awaited])
def connect(request, servers):
    return lambda server, **options: request.param(servers[server], **options)


def counted(index, word="big"):
    return requests.substitute("🙂" * index + " a big room", word, method="lexicon")


def starts(outcomes):
    return [own.code if isinstance(own, LexentError) else own.target.start for own in outcomes]


def test_a_target_is_a_word_or_a_span_and_its_edit_applies(connect):
    client = connect("plain")
    for case in CASES["substitute"]:
        span = tuple(case["span"]["codePoints"])
        for target in case["word"], span:
            reply = client.substitute(case["text"], target, candidates=[case["candidate"]])
            assert (reply.target.start, reply.target.end) == span
            assert lexent.apply(case["text"], reply.substitutes[0].edit) == case["rewritten"]
            with pytest.raises(ValueError):
                lexent.apply("", reply.substitutes[0].edit)
    for case in CASES["refused"]:
        with pytest.raises(LexentError, match=f"INVALID_ARGUMENT.*{case['message']}"):
            client.substitute(case["text"], case["word"])


def test_evidence_slices_the_text(connect):
    for case in CASES["entail"]:
        reply = connect("plain").entail(case["text"], case["hypothesis"])
        assert reply.entailed == case["entailed"]
        assert case["text"][reply.evidence.start : reply.evidence.end] == case["evidence"]


def test_every_other_call_answers(connect):
    client, text = connect("plain"), "🙂 She purchased a big poodle."
    [variant] = client.paraphrase(text, level="no_model").variants
    assert lexent.apply(text, *variant.edits) == variant.text
    assert not client.paraphrase(text, spans=[(0, len(text))]).variants
    assert client.entail_word(text, "poodle", "dog").forward
    assert client.suggest("🙂 car", exclude="auto").words[0].target.start == 2
    [streamed] = client.suggest_all([lexent.requests.suggest("🙂 car")])
    assert streamed.words[0].lemma == "car"
    assert client.expand("🙂 car").terms[0].span.start == 2
    [claim] = client.check("She has a dog.", {"a": text}).claims
    assert (claim.verdict, claim.supporting[0].passage_id) == (
        lexent.Verdict.VERDICT_SUPPORTED,
        "a",
    )
    assert len(client.find_path("poodle", "dog").steps) == 2


def test_a_check_takes_a_question_and_numbers_a_list_of_passages(client):
    answer, passages = "The shop is shut.", ["It rained.", "The shop is shut."]
    assert client.check(answer, passages).claims[0].supporting[0].passage_id == "1"
    response = client.check(answer, passages, question="Is the shop open?", first_id=1)
    assert response.supported and response.claims[0].supporting[0].passage_id == "2"
    assert not client.check(answer, []).supported
    with pytest.raises(lexent.LexentError, match="`question`"):
        client.check(answer, passages, question="Why? " * 4000)


def test_a_bulk_call_keeps_its_order_through_broken_streams(connect, proxy):
    client, breaks = connect("flaky"), proxy.breaks
    outcomes = client.substitute_all(
        counted(n, "absent" if n % 10 == 3 else "big") for n in range(600)
    )
    assert starts(outcomes) == ["INVALID_ARGUMENT" if n % 10 == 3 else n + 3 for n in range(600)]
    assert proxy.breaks > breaks
    assert starts(client.substitute_all([])) == []


def test_an_oversized_item_fails_alone(connect):
    items = [counted(0), counted(0, "a" * (5 << 20)), counted(1)]
    assert starts(connect("plain").substitute_all(items)) == [3, "OUT_OF_RANGE", 4]


def test_a_bulk_call_reads_an_endless_input_lazily_and_passes_its_exceptions_on(client, connect):
    assert starts(itertools.islice(client.substitute_all(itertools.repeat(counted(0))), 2)) == [
        3,
        3,
    ]
    with pytest.raises(ZeroDivisionError):
        starts(connect("plain").substitute_all(counted(1 // (300 - n)) for n in range(600)))
    with pytest.raises(TypeError, match="EntailRequest"):
        starts(connect("plain").entail_all([counted(0)]))


def test_overload_is_retried(connect):
    def crowd(retries):
        client = connect("busy", retries=retries)
        with ThreadPoolExecutor(8) as pool:
            calls = [
                pool.submit(client.entail, CASES["entail"][0]["text"], "It rained.")
                for _ in range(8)
            ]
        return {call.exception() and call.exception().code for call in calls}

    assert "RESOURCE_EXHAUSTED" in crowd(0)
    assert crowd(50) == {None}


def test_a_deadline_ends_a_call(connect):
    with pytest.raises(LexentError, match="DEADLINE_EXCEEDED"):
        connect("plain", timeout=0.001).entail("It rained. " * 30, "It snowed.")


def test_tls_and_keys(connect, servers):
    tls = {
        "ca": servers["ca"],
        "certificate": servers["certificate"],
        "private_key": servers["privateKey"],
    }
    assert connect("secure", key=servers["key"], **tls).list_languages().default_language == "en"
    with pytest.raises(LexentError, match="UNAUTHENTICATED"):
        connect("secure", key="guess", **tls).list_languages()


def test_a_server_that_is_down_is_named_with_how_to_start_it(connect, servers):
    client, advice = connect("down", retries=1), f"{servers['down']}; start it with `lexent serve`"
    with pytest.raises(LexentError, match=advice):
        client.list_languages()
    with pytest.raises(LexentError, match=advice):
        starts(client.substitute_all([counted(0)]))


def test_a_local_server_is_private_and_stops_with_its_client():
    with lexent.local() as client:
        assert client.with_timeout(60).entail("A poodle sleeps.", "A dog sleeps.").entailed
        stranger = lexent.Client(client.address, retries=0)
        with pytest.raises(LexentError, match="UNAUTHENTICATED"):
            stranger.list_languages()
    with pytest.raises(LexentError, match="UNAVAILABLE"):
        stranger.list_languages()


def test_a_local_server_does_not_outlive_a_killed_python():
    script = "import lexent, os; own = lexent.local(); print(own.address, flush=True); os.kill(os.getpid(), 9)"
    address = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    ).stdout
    for _ in range(1000):
        with pytest.raises(LexentError) as refusal:
            lexent.Client(address.strip() or pytest.fail("no server"), retries=0).list_languages()
        if refusal.value.code == "UNAVAILABLE":
            return
        time.sleep(0.05)
    pytest.fail("the server still answers")


def test_a_local_server_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "bad.toml").write_text("treads = 1")
    with pytest.raises(LexentError, match="write `threads`"):
        lexent.local(config=tmp_path / "bad.toml")
    with pytest.raises(LexentError, match="language"):
        lexent.local("tlh")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LexentError, match="not on the path"):
        lexent.local()

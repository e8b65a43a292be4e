import pytest
import spacy
from spacy.tokens import Doc, DocBin

import lexent


@pytest.fixture(scope="module")
def nlp(address):
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("lexent", config={"address": address, "limit": 5})
    return pipeline


def test_tokens_and_spans_have_substitutes_whose_edits_fit_the_doc(nlp):
    doc = nlp("🙂 It rained. " * 300 + "He gave up smoking. She has purchased a car.")
    substitutes = doc[-4]._.substitutes
    assert len(substitutes) == 5
    assert lexent.apply(doc.text, substitutes[0].edit).endswith("She has bought a car.")
    assert "quit" in [own.text for own in doc[-10:-8]._.substitutes]


def test_every_token_can_be_asked(nlp):
    doc = nlp("Big firms don't re-hire ,\n\n  cannot  pay 5km 🙂 cafe\u0301")
    found = {token.text: token._.substitutes for token in doc}
    assert found["firms"] and not found["do"] and not found[","]


def test_claims_are_checked_against_a_doc_even_after_it_was_saved(nlp):
    saved = DocBin(
        store_user_data=True, docs=[nlp("🙂 It rained. The shop is shut. Ana owns a poodle.")]
    )
    [doc] = DocBin(store_user_data=True).from_bytes(saved.to_bytes()).get_docs(nlp.vocab)
    supported, contradicted = doc._.check("Ana has a dog. The shop is open.")
    assert (supported.verdict, supported.supporting[0].text) == ("supported", "Ana owns a poodle.")
    assert (contradicted.verdict, contradicted.contradicting[0].text) == (
        "contradicted",
        "The shop is shut.",
    )
    assert not supported.unsupported_spans
    assert contradicted.unsupported_spans[0][0] >= len("Ana has a dog. ")
    assert doc._.check("# Hours", question="Is the shop open?")[0].verdict == "no_claim"
    with pytest.raises(ValueError, match="add_pipe"):
        Doc(nlp.vocab, ["big"])._.check("It is big.")

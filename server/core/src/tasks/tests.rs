//! Each task from end to end, on the fake resources.

use super::{check, entail, entail_word, expand, paraphrase, substitute};
use crate::capability::{Label, PartOfSpeech};
use crate::judge::classifier::{ClassifierTrainer, Learner};
use crate::judge::features::FeatureSet;
use crate::judge::fused::Fused;
use crate::judge::{Method, NegationCheck, Neural};
use crate::rank::{self, LexiconOrder};
use crate::retrieve::IndexCache;
use crate::testing::{marked, resources};
use crate::{Budget, Edit, Error, Feature, Resources, Result};

/// The text with each substitute of the marked word put in.
fn rewritings(marked_text: &str) -> Vec<String> {
    let (text, target) = marked(marked_text);
    let query = substitute::Query { text: &text, target, limit: 10, ..Default::default() };
    let substitutes = substitute::substitute(&resources(), &LexiconOrder, &query).unwrap().substitutes;
    substitutes.into_iter().map(|substitute| Edit::apply(&[substitute.edit], &text, (0..text.len()).into())).collect()
}

#[track_caller]
fn check_rewritings(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        assert_eq!(rewritings(text), *expected, "in {text:?}");
    }
}

#[test]
fn an_edit_has_the_form_of_the_target_and_leaves_markup_whole() {
    check_rewritings(&[
        ("He ⟦bought⟧ it.", &["He purchased it."]),
        ("⟦Cars⟧ sleep.", &["Automobiles sleep."]),
        ("It is a **⟦car⟧**.", &["It is an **automobile**."]),
        ("<p>It is a\n<b>⟦car⟧</b>.</p>", &["<p>It is an\n<b>automobile</b>.</p>"]),
        (r#"{"note": "a ⟦car⟧"}"#, &[r#"{"note": "an automobile"}"#]),
        ("It is a c⟦⟧ar", &["It is an automobile"]),
        ("THE ⟦CAR⟧ IS BIG.", &["THE AUTOMOBILE IS BIG."]),
    ]);
}

#[test]
fn names_code_and_markup_get_no_substitutes() {
    check_rewritings(&[
        ("He bought ⟦Car⟧.", &[]),
        ("Call `⟦car⟧` now.", &[]),
        ("See [it](http://a.example/⟦car⟧).", &[]),
        ("Mail ⟦car⟧@a.example now.", &[]),
    ]);
}

#[test]
fn only_another_spelling_of_the_target_is_left_out() {
    check_rewritings(&[("the ⟦colour⟧", &["the hue"]), ("the ⟦drop⟧", &["the drip"])]);
}

#[test]
fn a_word_for_a_group_gets_only_its_neutral_words_and_replaces_no_other() {
    check_rewritings(&[
        ("the ⟦black⟧ farmer", &["the ebon farmer"]),
        ("the ⟦sooty⟧ farmer", &["the black farmer", "the ebon farmer"]),
        ("He is ⟦black⟧.", &["He is ebon."]),
        ("the ⟦black⟧ car", &["the dark car", "the sooty car"]),
        ("The car is ⟦black⟧.", &["The car is dark.", "The car is sooty."]),
        ("⟦black⟧", &[]),
        ("the ⟦dark⟧ farmer", &[]),
        ("the ⟦dark⟧ car", &["the black car", "the sooty car"]),
        ("the ⟦farmer⟧", &["the grower"]),
        ("the ⟦woman⟧", &["the lady"]),
    ]);
}

#[test]
fn a_word_is_read_by_the_word_before_it_in_its_own_sentence() {
    for (text, class) in [("You ⟦book⟧ it.", PartOfSpeech::Verb), ("It was you. ⟦Book⟧ it.", PartOfSpeech::Noun)]
    {
        let (text, target) = marked(text);
        let query = substitute::Query { text: &text, target, ..Default::default() };
        assert_eq!(
            substitute::substitute(&resources(), &LexiconOrder, &query).unwrap().reading.part_of_speech,
            Some(class)
        );
    }
}

#[test]
fn asking_for_an_explanation_changes_no_score() {
    let ((text, target), candidates) = (marked("the ⟦car⟧"), ["car".to_owned(), "automobile".to_owned()]);
    let [plain, explained] = [false, true].map(|explain| {
        let query =
            substitute::Query { text: &text, target, candidates: &candidates, limit: 2, explain, ..Default::default() };
        let substitutes = substitute::substitute(&resources(), &LexiconOrder, &query).unwrap().substitutes;
        Vec::from_iter(substitutes.into_iter().map(|substitute| (substitute.text, substitute.score)))
    });
    assert_eq!(plain, explained);
}

#[test]
fn expansion_and_paraphrase_keep_words_for_groups_apart() {
    let query = expand::Query { min_weight: 0.0, ..expand::Query::new("black farmers") };
    let terms = expand::expand(&resources(), &query).unwrap().terms;
    let words = terms.into_iter().flat_map(|term| term.expansions).map(|expansion| expansion.text);
    assert_eq!(Vec::from_iter(words), ["ebon", "growers"]);

    let query = paraphrase::Query {
        text: "the *woman* bought `car`",
        count: 5,
        swap_rate: 1.0,
        min_swaps: 1,
        seed: 0,
        level: paraphrase::Level::NoModel,
        protected: &[],
        tracked: &[],
    };
    let variants =
        paraphrase::paraphrase(&resources(), &rank::fused::Fused::untrained(), &Default::default(), &query).unwrap();
    assert_eq!(Vec::from_iter(variants.iter().map(|variant| &variant.text)), ["the *woman* purchased `car`"]);
}

/// The label, and the evidence as it stands in the text.
fn judge(resources: &Resources, method: &dyn Method, text: &str, hypothesis: &str) -> Result<(Label, String)> {
    let query = entail::Query { text, hypothesis, explain: true };
    let verdict = entail::entail(resources, &IndexCache::default(), method, &query)?;
    Ok((verdict.judgement.label, Vec::from_iter(verdict.evidence.iter().map(|span| span.of(text))).join(" | ")))
}

#[test]
fn entailment_reads_any_format_and_any_length() {
    let rain = "Rain fell. ".repeat(500);
    let cases = [
        ("It is ineffective.", "It is effective.", Label::Neutral, "It is ineffective."),
        ("It is in-\neffective.", "It is effective.", Label::Neutral, "It is in-\neffective."),
        (
            "<p>Rain fell.</p><p>The <i>shop</i> is shut.</p>",
            "The shop is open.",
            Label::Contradiction,
            "The <i>shop</i> is shut.",
        ),
        ("animal,size\ndog,big\ncat,small\n", "size big", Label::Entailment, "dog,big"),
        (&format!("{rain}The poodle fell. {rain}"), "The dog fell.", Label::Entailment, "The poodle fell."),
        ("He bought no dog.", "He bought no poodle.", Label::Entailment, "He bought no dog."),
        ("He bought no poodle.", "He bought no dog.", Label::Neutral, "He bought no poodle."),
    ];
    for (text, hypothesis, label, evidence) in cases {
        assert_eq!(
            judge(&resources(), &Fused::default(), text, hypothesis),
            Ok((label, evidence.into())),
            "{hypothesis}"
        );
    }
}

#[test]
fn a_classifier_is_overruled_where_only_one_text_is_negated() {
    let features =
        |value| Vec::from_iter(FeatureSet::Lexical.names().into_iter().map(|name| Feature::new(name, value)));
    let (apart, alike) = (features(0.0), features(0.5));
    let svm = ClassifierTrainer { learner: Learner::Svm, feature_set: FeatureSet::Lexical }
        .fit(&[(&apart, false), (&alike, true)]);
    let cases = [
        ("The big shop is not open.", "The big shop is open.", Label::Neutral),
        ("The big shop is open.", "The big shop is not open.", Label::Neutral),
        ("The big shop is not open.", "The big shop is not open.", Label::Entailment),
        ("The big shop is open, not shut.", "The big shop is open.", Label::Entailment),
    ];
    for (text, hypothesis, label) in cases {
        assert_eq!(judge(&resources(), &svm, text, hypothesis).unwrap().0, Label::Entailment);
        assert_eq!(
            judge(&resources(), &NegationCheck(&svm), text, hypothesis).unwrap().0,
            label,
            "{text} {hypothesis}"
        );
    }
}

#[test]
fn a_replaced_word_is_entailed_upwards_and_under_a_negation_downwards() {
    for (text, expected) in [("He bought a ⟦poodle⟧.", (true, false)), ("He bought no ⟦poodle⟧.", (false, true))]
    {
        let (text, target) = marked(text);
        let query = entail_word::Query { text: &text, target, word: "dog" };
        let verdict = entail_word::entail(&resources(), entail_word::Method::Fused, &query).unwrap();
        assert_eq!((verdict.forward > 0.5, verdict.backward > 0.5), expected, "{text}");
    }
}

#[test]
fn an_acronym_does_not_pass_its_capitals_on() {
    let (text, target) = marked("The ⟦TV⟧ is big.");
    let query = entail_word::Query { text: &text, target, word: "appliance" };
    assert_eq!(
        entail_word::entail(&resources(), entail_word::Method::Fused, &query).unwrap().edit.replacement,
        "appliance"
    );
}

#[test]
fn a_check_gives_each_claim_and_citation_in_the_callers_own_text() {
    let (answer, source) =
        ("1. The **dog** fell.\n2. The shop is open.", "# Rain\n\nThe dog fell. The shop is _shut_.");
    let query = check::Query { answer, question: "", sources: &[source], ids: &["1"] };
    let claims =
        check::check(&resources(), &IndexCache::default(), &Default::default(), check::Judge::Method(&Neural), &query)
            .unwrap()
            .claims;
    let found = claims.into_iter().map(|claim| {
        let finding = claim.finding.unwrap().unwrap();
        (claim.span.of(answer), finding.label, [finding.supporting, finding.contradicting].concat()[0].span.of(source))
    });
    let expected = [
        ("The **dog** fell.", Label::Entailment, "The dog fell."),
        ("The shop is open.", Label::Contradiction, "The shop is _shut_."),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn a_search_stops_at_the_end_of_its_budget_and_on_cancellation() {
    let text = "The dog fell in the big house. ".repeat(5_000);
    let with = |budget| Resources { budget, ..resources() };
    let outcome = judge(&with(Budget::default().limited_to(55)), &Neural, &text, "The dog fell.");
    assert!(matches!(outcome, Err(Error::TooMuchWork { .. })), "{outcome:?}");

    let cancelled = Budget::default();
    cancelled.cancel();
    assert_eq!(judge(&with(cancelled), &Neural, &text, "The dog fell."), Err(Error::Cancelled));
}

//! Model-labelled sentences, each standing for a kind of fault that users report. A new report is one more line.

use lexent_grpc::proto::{EntailRequest, EntailWordRequest, SubstituteRequest};
use serde::Deserialize;

use crate::support::{apply, builtin_server, fixture, marked, pair};

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Case {
    language: String,
    text: String,
    /// One of the first five substitutes is one of these, or gives one of those sentences.
    accept: Vec<String>,
    accept_sentence: Vec<String>,
    /// None of the first ten is one of these.
    reject: Vec<String>,
}

#[test]
fn every_case_of_substitution_passes() {
    let server = builtin_server();
    let cases = std::fs::read_to_string(fixture("substitution.jsonl")).unwrap();
    let failures = cases.lines().filter_map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let request = SubstituteRequest { language: case.language, ..marked(&case.text) };
        let substitutes = server.call(request.clone()).unwrap().substitutes;
        let accepted = substitutes.iter().take(5).any(|substitute| {
            case.accept.contains(&substitute.text)
                || case.accept_sentence.contains(&apply(&request.text, substitute.edit.as_ref().unwrap()))
        });
        let texts: Vec<_> = substitutes.into_iter().map(|substitute| substitute.text).collect();
        (!accepted || texts.iter().any(|text| case.reject.contains(text)))
            .then(|| format!("{} gave {texts:?}", case.text))
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

#[test]
fn every_case_of_entailment_passes() {
    let server = builtin_server();
    let cases = std::fs::read_to_string(fixture("entailment.jsonl")).unwrap();
    let failures = cases.lines().filter(|line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let [text, hypothesis, language] =
            ["text", "hypothesis", "language"].map(|field| case[field].as_str().unwrap());
        server.call(EntailRequest { language: language.into(), ..pair(text, hypothesis) }).unwrap().entailed
            != case["entailed"]
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

#[test]
fn every_case_of_lexical_entailment_passes() {
    let server = builtin_server();
    let cases = std::fs::read_to_string(fixture("words.tsv")).unwrap();
    let failures = cases.lines().filter(|line| {
        let [text, word, expected] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let SubstituteRequest { text, target, .. } = marked(text);
        let response =
            server.call(EntailWordRequest { text, target, word: word.into(), ..Default::default() }).unwrap();
        [["neither", "backward"], ["forward", "both"]][usize::from(response.forward)][usize::from(response.backward)]
            != expected
    });
    assert_eq!(Vec::from_iter(failures), [""; 0]);
}

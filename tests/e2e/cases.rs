//! Model-labelled sentences, each standing for a kind of fault that users report. A new report is one more line.

use lexent_grpc::proto::SubstituteRequest;
use serde::Deserialize;

use crate::support::{apply, builtin_server, fixture, marked};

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
        let substitutes = server.substitute(request.clone()).unwrap().substitutes;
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

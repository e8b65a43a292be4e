//! The errors that a gRPC client gets for bad requests, and the start of a server.

use lexent_grpc::proto::{EntailRequest, ListLanguagesRequest, OffsetUnit, Span, SubstituteRequest};
use tonic::Code;

use crate::support::{Run, Sandbox, Server, assert_status, marked};

#[test]
fn bad_substitution_requests_name_the_cause_and_the_choices() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    let refuses =
        |request, expected: &[&str]| drop(assert_status(server.call(request), Code::InvalidArgument, expected));
    let good = || marked("😀 a [big] lamp");
    let at = |start, end| SubstituteRequest { target: Some(Span { start, end }), ..good() };

    refuses(SubstituteRequest { text: " \n".into(), ..good() }, &["`text` is empty"]);
    refuses(SubstituteRequest { target: None, ..good() }, &["`target` is missing"]);
    refuses(SubstituteRequest { target_word: "a".into(), ..good() }, &["both"]);
    refuses(SubstituteRequest { target: None, target_word: "absent".into(), ..good() }, &["not in the text"]);
    refuses(at(4, 13), &["outside the text", "<= 12", "code points"]);
    refuses(at(7, 4), &["ends before it starts"]);
    refuses(at(4, 6), &["cuts a word", "offset_unit"]);
    refuses(at(0, 1), &["no word"]);
    refuses(at(0, 0), &["no word"]);
    refuses(SubstituteRequest { offset_unit: OffsetUnit::Utf16Units.into(), ..at(1, 4) }, &["cuts a character"]);
    refuses(SubstituteRequest { offset_unit: 9, ..good() }, &["OFFSET_UNIT_UTF8_BYTES"]);
    refuses(SubstituteRequest { language: "tlh".into(), ..good() }, &["`tlh`", "one of: en"]);
    refuses(SubstituteRequest { method: "magic".into(), ..good() }, &["`magic`", "one of: fused"]);
    refuses(SubstituteRequest { limit: 1001, ..good() }, &["1001", "1000"]);
    refuses(SubstituteRequest { candidates: vec!["a".into(), " ".into()], ..good() }, &["candidates[1]"]);
    refuses(marked(&format!("[{}]", "a".repeat(201))), &["201", "200"]);
    refuses(marked(&format!("[big] {}", "a".repeat(3 << 20))), &["3145732", "2097152"]);
    assert!(server.call(good()).is_ok());
}

#[test]
fn bad_entailment_requests_name_the_cause_and_the_choices() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    assert_status(server.entail("", "a"), Code::InvalidArgument, &["`text` is empty"]);
    assert_status(server.entail("a", " "), Code::InvalidArgument, &["`hypothesis` is empty"]);
    assert_status(server.entail("a", &"a ".repeat(28)), Code::InvalidArgument, &["28 tokens", "limit is 27"]);
    let request =
        EntailRequest { text: "a".into(), hypothesis: "a".into(), method: "magic".into(), ..Default::default() };
    assert_status(server.call(request), Code::InvalidArgument, &["`magic`", "neural"]);
    // Its passages have more tokens than this model's small window.
    assert!(server.entail(&"a lamp ".repeat(500), &"a ".repeat(27)).is_ok());
}

#[test]
fn a_language_that_was_not_pulled_is_listed_but_never_downloaded() {
    let sandbox = Sandbox::new();
    let other = "[languages.xx.resources]\nmodel = { plugin = 'encoder', source = 'hub:no/such', settings = { head = 'pair' } }";
    sandbox.edit("lexent.toml", |config| config + other);
    let server = Server::start(&mut sandbox.lexent(&[]));

    let list = server.runtime.block_on(server.client().list_languages(ListLanguagesRequest {})).unwrap().into_inner();
    let [english, other] = &list.languages[..] else { panic!("{list:?}") };
    assert_eq!((&*list.default_language, &*english.substitution_methods[0]), ("en", "fused"));
    assert!(english.resources.len() == 5 && english.resources.iter().all(|resource| resource.pulled));
    assert_eq!((&*other.resources[0].capabilities[0], other.resources[0].pulled), ("pair model", false));
    assert!(other.substitution_methods.is_empty());

    let request =
        EntailRequest { text: "a".into(), hypothesis: "a".into(), language: "xx".into(), ..Default::default() };
    assert_status(server.call(request), Code::FailedPrecondition, &["lexent pull --lang xx"]);
    let request = SubstituteRequest { language: "xx".into(), ..marked("[big]") };
    assert_status(server.call(request), Code::FailedPrecondition, &["masked model", "`encoder`"]);
}

#[test]
fn a_port_in_use_is_reported() {
    let sandbox = Sandbox::new();
    let server = Server::start(&mut sandbox.lexent(&[]));
    sandbox.lexent(&["serve", "--listen", &server.address]).fails(&[&server.address, "--listen"]);
}

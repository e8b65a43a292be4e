//! Italian, with the built-in resources.

use lexent_grpc::proto::{EntailRequest, SubstituteRequest};

use crate::support::{Server, apply, builtin_server, marked};

/// The sentence with a given lemma in the target's place, if that is offered.
fn rewritten(server: &Server, sentence: &str, lemma: &str) -> Option<String> {
    let request = SubstituteRequest { language: "it".into(), candidates: vec![lemma.into()], ..marked(sentence) };
    let substitute = server.call(request.clone()).unwrap().substitutes.pop()?;
    Some(apply(&request.text, &substitute.edit.unwrap()))
}

#[test]
fn substitutes_are_inflected() {
    let server = builtin_server();
    let cases = [
        ("I lavori [cominceranno] domani.", "iniziare", "I lavori inizieranno domani."),
        ("Le ragazze erano molto [felici].", "contento", "Le ragazze erano molto contente."),
        ("Voglio [mangiarlo] subito.", "divorare", "Voglio divorarlo subito."),
        ("Sta [mangiando] una mela.", "divorare", "Sta divorando una mela."),
        ("La [citta'] e' grande.", "metropoli", "La metropoli e' grande."),
        ("Ha parlato il [medico] di turno.", "dottore", "Ha parlato il dottore di turno."),
        ("Ha parlato il [signor] Rossi.", "dottore", "Ha parlato il dottor Rossi."),
        ("È un [gran] lavoro.", "ottimo", "È un ottimo lavoro."),
    ];
    for (sentence, lemma, expected) in cases {
        assert_eq!(rewritten(&server, sentence, lemma).unwrap(), expected);
    }
}

#[test]
fn articles_elision_and_adjectives_are_mended() {
    let server = builtin_server();
    let cases = [
        ("La [casa] è in vendita.", "abitazione", "L'abitazione è in vendita."),
        ("Ha fatto un [errore] grave.", "sbaglio", "Ha fatto uno sbaglio grave."),
        ("Parlo con l’[insegnante] di storia.", "professore", "Parlo con il professore di storia."),
        ("Guido la [macchina] rossa.", "veicolo", "Guido il veicolo rosso."),
        ("Il tetto della mia vecchia [casa].", "alloggio", "Il tetto del mio vecchio alloggio."),
        ("Vendo le [case] più belle.", "alloggio", "Vendo gli alloggi più belli."),
        ("È un [grande] artista.", "ottimo", "È un ottimo artista."),
        ("È una [grande] casa.", "enorme", "È un'enorme casa."),
        ("La [macchina] è stata venduta.", "vettura", "La vettura è stata venduta."),
        ("La [macchina] è stata venduta.", "veicolo", "Il veicolo è stato venduto."),
    ];
    for (sentence, lemma, expected) in cases {
        assert_eq!(rewritten(&server, sentence, lemma).unwrap(), expected);
    }
}

#[test]
fn a_noun_that_the_sentence_cannot_agree_with_is_not_offered() {
    assert_eq!(rewritten(&builtin_server(), "Ho comprato una [macchina] e l'ho pagata poco.", "veicolo"), None);
}

#[test]
fn every_method_answers_straight_after_set_up() {
    let server = builtin_server();
    let sentences = [
        ("en", "She has [purchased] a new car.", "bought", &["fused", "lsa", "ngram", "lexicon"][..]),
        ("it", "Ha [acquistato] una casa nuova.", "comprato", &["fused", "lsa", "lexicon"]),
    ];
    for (language, sentence, expected, methods) in sentences {
        for method in methods {
            // `lexicon` reads no context, and would list the thesaurus's first sense of "acquistare" first.
            let resources = Vec::from_iter((language == "it" && *method == "lexicon").then(|| "-thesaurus".into()));
            let request = SubstituteRequest {
                language: language.into(),
                method: method.to_string(),
                resources,
                ..marked(sentence)
            };
            assert!(
                server.call(request).unwrap().substitutes.iter().any(|substitute| substitute.text == expected),
                "{method}"
            );
        }
    }

    let pairs = [
        (
            "en",
            "The old doctor bought a red car in Rome.",
            "The doctor bought a red car.",
            "Bananas grow in warm lands.",
        ),
        (
            "it",
            "Il vecchio medico ha comprato una macchina rossa.",
            "Il medico ha comprato una macchina rossa.",
            "Nessun treno parte prima delle otto.",
        ),
    ];
    for (language, text, implied, unrelated) in pairs {
        for method in ["neural", "svm", "kstar"] {
            let probability = |hypothesis: &str| {
                let (text, hypothesis, language, method) =
                    (text.into(), hypothesis.into(), language.into(), method.into());
                server
                    .call(EntailRequest { text, hypothesis, language, method, ..Default::default() })
                    .unwrap()
                    .probability
            };
            assert!(
                probability(implied) > 0.5 && probability(unrelated) < 0.5,
                "{language} {method}: {:?}",
                [implied, unrelated].map(probability)
            );
        }
    }
}

#[test]
fn a_method_that_lacks_its_resource_says_how_to_build_it() {
    let request = SubstituteRequest { language: "it".into(), method: "ngram".into(), ..marked("La [casa].") };
    let status = builtin_server().call(request).unwrap_err();
    assert_eq!(status.code(), tonic::Code::FailedPrecondition);
    crate::support::assert_mentions(status.message(), &["n-grams", "lexent build ngram"]);
}

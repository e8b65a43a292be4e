//! One suite of checks for any plugin, which `lexent plugin check` and `lexent doctor` run on an open resource.

use std::fmt::Debug;
use std::io::{Read, Write};

use lexent_core::capability::model::{Input, Output, Place, Reads, StatesRead};
use lexent_core::capability::{
    Analyzer, Capability, Corpus, Gap, Graph, Lexicon, MaskedModel, Model, Ngrams, PairModel, PathQuery, Replacement,
    Site, TokenCounts, Vectors,
};
use lexent_sdk::proto::DescribeRequest;
use lexent_sdk::proto::request::Kind;

use crate::plugin::Instance;
use crate::store::Policy;
use crate::{Engine, Resource, Result};

/// Common words of several languages, and what users also send.
const WORDS: [&str; 12] =
    ["dog", "big", "bought", "sofa", "casa", "Haus", "give up", "Cafe\u{301}", "😀", "[MASK]", "a\0b", "字"];

const THREADS: usize = 4;

/// What a plugin has to do, and what it did instead, if it failed to.
pub type Finding = (String, Option<String>);

type Outcome<T = ()> = Result<T, String>;

impl Engine {
    /// Opens one resource, verifies all of its data, and puts it through the suite. Nothing is downloaded.
    pub fn examine(&self, language: &str, resource: &Resource, words: &[String]) -> Result<Vec<Finding>> {
        self.language(language)?
            .open(|own| own.name() == resource.name(), Policy { verify: true, ..Policy::default() })?;
        let instance = resource.instance().expect("it was just opened");
        let words = Vec::from_iter(WORDS.into_iter().chain(words.iter().map(String::as_str)));
        let mut findings = vec![
            ("refuses an unknown setting".to_owned(), unknown_setting(resource).err()),
            ("refuses a malformed request".to_owned(), refused(instance.connection.exchange(vec![0xff; 3])).err()),
            ("answers an unknown request with UNSUPPORTED".to_owned(), unknown_request(instance).err()),
            ("refuses a truncated built file".to_owned(), truncated_file(resource).err()),
        ];
        for capability in resource.capabilities() {
            let ask = |words: &[&str]| answers(instance, capability, words).map_err(|error| error.to_string());
            let together = ask(&words);
            findings.push((format!("{capability}: gives sound answers"), ask(&[]).and(together.clone()).err()));
            let Ok(together) = together else { continue };
            let same = |answers: Outcome<Vec<String>>| {
                if answers? == together { Ok(()) } else { Err("its answers differ".to_owned()) }
            };
            let alone =
                words.iter().map(|word| ask(&[word])).collect::<Outcome<Vec<_>>>().map(|answers| answers.concat());
            findings.push((format!("{capability}: answers alike alone and in a batch"), same(alone).err()));
            let on_threads = std::thread::scope(|scope| {
                let threads = [(); THREADS].map(|()| scope.spawn(|| same(ask(&words))));
                threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "the host panicked".to_owned())?)
            });
            findings.push((format!("{capability}: answers alike on several threads"), on_threads.err()));
        }
        Ok(findings)
    }
}

fn refused<T>(outcome: lexent_sdk::Result<T>) -> Outcome {
    match outcome {
        Ok(_) => Err("it was accepted".into()),
        Err(lexent_sdk::Error::Fault(problem)) => Err(problem),
        Err(_) => Ok(()),
    }
}

fn unknown_setting(resource: &Resource) -> Outcome {
    let mut settings = resource.config.settings.clone();
    settings.insert("no_such_setting".into(), "1".into());
    refused(resource.provider.call::<()>(Kind::Describe(DescribeRequest { settings })))
}

/// A later host may ask what this plugin has never heard of.
fn unknown_request(instance: &Instance) -> Outcome {
    const EMPTY_FIELD_2000: [u8; 3] = [0x82, 0x7d, 0x00];
    match instance.connection.exchange(EMPTY_FIELD_2000.into()) {
        Err(lexent_sdk::Error::Unsupported(_)) => Ok(()),
        other => Err(other.map_or_else(|error| error.to_string(), |_| "it was accepted".into())),
    }
}

fn truncated_file(resource: &Resource) -> Outcome {
    let built = resource.paths().map_err(|error| error.to_string())?.filter(|_| !resource.recipe().format.is_empty());
    let Some([path]) = built.as_deref() else { return Ok(()) };
    let copy = || {
        let (file, mut copy) = (std::fs::File::open(path)?, tempfile::NamedTempFile::new()?);
        std::io::copy(&mut (&file).take((file.metadata()?.len() / 2).min(1 << 20)), &mut copy)?;
        copy.flush().map(|()| copy)
    };
    // Where nothing can be written, there is nothing to try.
    copy().map_or(Ok(()), |copy| refused(resource.open(&[copy.path().to_owned()], Policy::default())))
}

/// Puts every request of a capability, and gives all that came of each word. The instance checks each reply.
fn answers(instance: &Instance, capability: Capability, words: &[&str]) -> lexent_core::Result<Vec<String>> {
    fn joined<A: Debug, B: Debug>(
        batch: Vec<A>,
        words: &[&str],
        each: impl Fn(&str) -> lexent_core::Result<B>,
    ) -> lexent_core::Result<Vec<String>> {
        batch.into_iter().zip(words).map(|(answer, word)| Ok(format!("{answer:?} {:?}", each(word)?))).collect()
    }
    match capability {
        Capability::Analyzer => joined(instance.analyze(words)?, words, |word| {
            let (text, reading) = (
                format!("No {word} is here. «{word}»"),
                instance.analyze(&[word])?.remove(0).readings.pop().unwrap_or_default(),
            );
            let site = Site { text: &text, target: (3..3 + word.len()).into(), reading: &reading, frames: &[] };
            let replacements = WORDS.map(|word| Replacement { text: word, lemma: word, frames: &[] });
            let edits = (instance.agree(&site, &replacements)?, instance.particle(&site)?);
            Ok((instance.tokenize(&text)?, instance.refer(&text)?, instance.inflect(&WORDS, &reading)?, edits))
        }),
        Capability::Lexicon => joined(instance.look_up(words)?, words, |word| {
            Ok((instance.relate(word, None, true)?, instance.subsume(&[word], &WORDS, None)?))
        }),
        Capability::Graph => joined(words.to_vec(), words, |from| {
            Ok((
                instance.distances(&[from], &WORDS, 5)?,
                instance.path(&PathQuery { from, to: WORDS[0], types: false, relations: &[] })?,
            ))
        }),
        Capability::Vectors => joined(instance.vectors(words)?, words, |_| Ok(())),
        Capability::Corpus => {
            let texts = words.iter().map(|&word| vec![word.to_owned()]).collect();
            joined(instance.proximities(&WORDS.map(String::from), texts)?, words, |word| {
                instance.associate(&[word.to_owned()], 5)
            })
        }
        Capability::Ngrams => {
            joined(instance.counts(words.iter().map(|word| format!("the {word}")).collect())?, words, |_| Ok(()))
        }
        Capability::MaskedModel => joined(instance.compare(WORDS[0], words)?, words, |word| {
            let gap = Gap { before: "A ".into(), word: word.to_owned(), after: ".".into(), ..Gap::default() };
            let filling = instance.fill(&gap, 5, &WORDS[..2])?;
            Ok((filling, instance.states_in_gaps(&[(gap, WORDS[..2].to_vec())])?, states(instance, word)?))
        }),
        Capability::PairModel => {
            let pairs = Vec::from_iter(words.iter().map(|&word| (word, WORDS[0])));
            joined(instance.classify(&pairs)?, words, |word| states(instance, word))
        }
    }
}

/// Asks what a model of either role must answer: a word's size, and its states at the lowest and highest layer.
fn states(model: &dyn Model, word: &str) -> lexent_core::Result<(TokenCounts, Vec<Output>)> {
    let read = |layer| StatesRead { layer, places: vec![Place::Text((0..word.len()).into())] };
    let reads = Reads { states: vec![read(0), read(model.info()?.layers)], ..Reads::default() };
    let input = Input { text: format!("{word} is here."), reads, ..Input::default() };
    Ok((model.count_tokens(&[word])?, model.run(&[input])?))
}

//! Reads a treebank in CoNLL-U, as `universaldependencies.org/format` describes it.

use std::path::Path;

use lexent_core::ByteSpan;
use lexent_core::tag::Upos;
use lexent_core::tag::head::{GoldSentence, GoldWord};
use lexent_sdk::{Error, source};

use crate::Result;

/// Reads the sentences of a file. A sentence with no `# text` is put together from its forms.
pub fn read(path: &Path) -> Result<Vec<GoldSentence>> {
    let mut reader = Reader::default();
    source::for_each_line(path, |line| reader.read_line(line))?;
    reader.end_sentence();
    if reader.sentences.is_empty() {
        return Err(Error::in_file(path, "has no word with a UPOS; check that it is CoNLL-U").into());
    }
    Ok(reader.sentences)
}

#[derive(Default)]
struct Reader {
    sentences: Vec<GoldSentence>,
    sentence: GoldSentence,
    /// Whether the sentence came with its `# text`.
    has_text: bool,
    /// The last token. A contraction is one token of several words.
    token: ByteSpan,
    /// The number of the last word in that token.
    last_word: usize,
    /// Where the token's next word starts, as long as its words spell it out, as "do" and "n't" do.
    next_start: usize,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        if line.trim().is_empty() {
            self.end_sentence();
            return Ok(());
        }
        if let Some(comment) = line.strip_prefix('#') {
            if let Some((_, text)) = comment.split_once('=').filter(|(key, _)| key.trim() == "text") {
                self.end_sentence();
                (self.sentence.text, self.has_text) = (text.trim().to_owned(), true);
            }
            return Ok(());
        }
        let [id, form, lemma, upos, _, features, _, _, _, misc] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err("does not have the ten fields of CoNLL-U, with tabs between them".into());
        };
        // An id with a point is an empty node, which the text does not have.
        if id.contains('.') {
            return Ok(());
        }
        let number = |digits: &str| digits.parse::<usize>().map_err(|_| format!("`{id}` is no word's number"));
        let (first, last) = id.split_once('-').unwrap_or((id, id));
        if number(first)? > self.last_word {
            self.token = self.find_token(form, misc)?;
            (self.last_word, self.next_start) = (number(last)?, self.token.start);
        }
        if first != last {
            return Ok(());
        }

        let span = self.word_span(form, number(id)? == self.last_word);
        if upos != "_" {
            let upos = Upos::from_name(&upos.to_uppercase());
            let upos = upos.ok_or("its fourth field is no UPOS of Universal Dependencies 2, such as NOUN")?;
            let lemma = (lemma != "_").then(|| lemma.to_owned());
            self.sentence.words.push(GoldWord { span, upos, lemma, features: features.to_owned() });
        }
        Ok(())
    }

    fn find_token(&mut self, form: &str, misc: &str) -> Result<ByteSpan, String> {
        let text = &mut self.sentence.text;
        if !self.has_text {
            text.extend([form, if misc.contains("SpaceAfter=No") { "" } else { " " }]);
        }
        let offset = text[self.token.end..].find(form).ok_or("the word is not in the sentence's `# text`")?;
        Ok(ByteSpan::from(offset..offset + form.len()).shifted(self.token.end))
    }

    /// A word's own part of its token. Where the spelling does not show that, as in "della", it is the rest of the token.
    fn word_span(&mut self, form: &str, is_last: bool) -> ByteSpan {
        let rest = ByteSpan::from(self.next_start..self.token.end);
        if is_last || rest.len() <= form.len() || !rest.of(&self.sentence.text).starts_with(form) {
            return rest;
        }
        self.next_start += form.len();
        (rest.start..self.next_start).into()
    }

    fn end_sentence(&mut self) {
        if self.last_word == 0 {
            return;
        }
        let Self { mut sentences, mut sentence, .. } = std::mem::take(self);
        sentence.text.truncate(sentence.text.trim_end().len());
        sentences.extend(Some(sentence).filter(|sentence| !sentence.words.is_empty()));
        self.sentences = sentences;
    }
}

//! Finds how far "not", "without" and "every" reach. With no parse, a scope that is in doubt ends early:
//! a word outside it is merely left to the pair model.

use std::ops::Range;

use lexent_sdk::Result;
use lexent_sdk::proto::{PartOfSpeech, Reversal};

use crate::Morphology;
use crate::classes::Classes;
use crate::grammar::Trigger;

/// No trigger reaches over more words, so text without punctuation costs no more than other text.
const MAX_WORDS: usize = 40;

const CLAUSE_MARKS: [char; 9] = [',', ';', ':', '(', ')', '[', ']', '—', '–'];

impl Morphology {
    /// `words` are the spans of a text's words, `lower` their spellings, and `breaks` where sentences end.
    pub(crate) fn reversals(
        &self,
        text: &str,
        words: &[Range<usize>],
        lower: &[String],
        breaks: &[usize],
    ) -> Result<Vec<Reversal>> {
        let sentence = |word: &Range<usize>| breaks.partition_point(|&offset| offset <= word.start);
        let clauses = words.chunk_by(|a, b| {
            let gap = &text[a.end..b.start];
            sentence(a) == sentence(b) && !gap.contains(CLAUSE_MARKS) && !gap.contains(" - ")
        });
        let (mut reversals, mut first) = (Vec::new(), 0);
        for clause in clauses {
            let lower = &lower[first..][..clause.len()];
            let span = |places: &Range<usize>| Some((clause[places.start].start..clause[places.end - 1].end).into());
            let mut start = 0;
            for run in self.turned(lower)?.chunk_by(|a, b| a.as_ref().map(|a| &a.0) == b.as_ref().map(|b| &b.0)) {
                let scope = start..start + run.len();
                if let Some((places, trigger)) = &run[0] {
                    let generic =
                        !lower[scope.clone()].iter().any(|word| self.grammar.reversal.particular.contains(word));
                    reversals.push(Reversal {
                        scope: span(&scope),
                        trigger: span(places),
                        kind: trigger.kind.clone(),
                        affirmative: trigger.affirmative.clone(),
                        negates: trigger.negates,
                        generic,
                    });
                }
                start = scope.end;
            }
            first += clause.len();
        }
        Ok(reversals)
    }

    /// For each word of a clause, the trigger that leaves it turned round, with that trigger's places.
    #[expect(clippy::type_complexity, reason = "the comment above is clearer than a name")]
    fn turned(&self, words: &[String]) -> Result<Vec<Option<(Range<usize>, &Trigger)>>> {
        let rules = &self.grammar.reversal;
        let (mut turned, mut place) = (vec![None; words.len()], 0);
        while place < words.len() {
            let rest = &words[place..];
            let triggers =
                rules.triggers.iter().filter_map(|trigger| Some((trigger.phrases.longest_at(rest)?, trigger)));
            let (None, Some((length, trigger))) = (rules.inert.longest_at(rest), triggers.max_by_key(|found| found.0))
            else {
                place += rules.inert.longest_at(rest).unwrap_or(1);
                continue;
            };
            let start = place + length;
            if !trigger.concord || turned[place].is_none() {
                let after = &words[start..words.len().min(start + MAX_WORDS)];
                let opens_clause = place == 0
                    || rules.conjunctions.contains(&words[place - 1])
                    || rules.relatives.contains(&words[place - 1]);
                for word in &mut turned[start..][..self.reach(trigger, after, opens_clause)?] {
                    *word = if word.is_none() { Some((place..start, trigger)) } else { None };
                }
            }
            place = start;
        }
        Ok(turned)
    }

    /// How many of the words after a trigger are in its scope.
    fn reach(&self, trigger: &Trigger, words: &[String], opens_clause: bool) -> Result<usize> {
        let rules = &self.grammar.reversal;
        // The verb of a relative clause belongs to the scope, and so does that of a subject such as "no dog".
        let mut awaits_verb = opens_clause && trigger.head.is_none();
        let (mut has_head, mut follows_plural) = (false, false);
        for (place, word) in words.iter().enumerate() {
            if rules.conjunctions.contains(word) {
                return Ok(place);
            }
            let is_function = self.grammar.function_words.contains(word);
            let mut is_verb = rules.auxiliaries.contains(word) && (place > 0 || trigger.head.is_some());
            if let Some(head) = trigger.head.as_deref().filter(|_| !is_function) {
                let classes = Classes(self.dictionary.readings(word)?);
                let (is_noun, is_adjective) = (classes.is(PartOfSpeech::Noun), classes.is(PartOfSpeech::Adjective));
                is_verb = (has_head || awaits_verb || place > 0 && !is_noun && !is_adjective)
                    && classes.is_finite(follows_plural);
                let is_head = classes.0.is_empty() || classes.has(PartOfSpeech::Noun, head);
                has_head = !is_verb && (has_head || is_head && !is_adjective);
                follows_plural = !is_verb && classes.is_plural();
            } else {
                (has_head, follows_plural) = (false, false);
            }
            if is_verb && !awaits_verb {
                return Ok(place);
            }
            awaits_verb = rules.relatives.contains(word) || awaits_verb && !is_verb;
        }
        Ok(words.len())
    }
}

//! Finds the scopes of downward-entailing words, such as "not", "without" and "every".
//!
//! There is no parser, so a doubtful scope is ended early. The pair model still judges the words outside it.

use std::ops::Range;

use lexent_sdk::Result;
use lexent_sdk::proto::{PartOfSpeech, Reversal};

use crate::Morphology;
use crate::classes::Classes;
use crate::grammar::Trigger;

/// The longest scope. It keeps the time linear in a text without punctuation.
const MAX_SCOPE_WORDS: usize = 40;

const CLAUSE_MARKS: [char; 9] = [',', ';', ':', '(', ')', '[', ']', '—', '–'];

impl Morphology {
    /// The scopes in a text. `words` are its words' spans, `lower` their spellings, and `breaks` its sentence ends.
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
            let span = |indices: &Range<usize>| Some((clause[indices.start].start..clause[indices.end - 1].end).into());
            let mut start = 0;
            for run in
                self.triggers_by_word(lower)?.chunk_by(|a, b| a.as_ref().map(|a| &a.0) == b.as_ref().map(|b| &b.0))
            {
                let scope = start..start + run.len();
                if let Some((indices, trigger)) = &run[0] {
                    let rules = &self.grammar.reversal;
                    let generic = !lower[scope.clone()]
                        .iter()
                        .any(|word| rules.particular.contains(word) || rules.disjunctions.contains(word));
                    reversals.push(Reversal {
                        scope: span(&scope),
                        trigger: span(indices),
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

    /// For each word of a clause, the trigger in whose scope it is, with that trigger's word indices. Two scopes cancel.
    #[expect(clippy::type_complexity, reason = "the comment above is clearer than a name")]
    fn triggers_by_word(&self, words: &[String]) -> Result<Vec<Option<(Range<usize>, &Trigger)>>> {
        let rules = &self.grammar.reversal;
        let (mut triggers_by_word, mut index) = (vec![None; words.len()], 0);
        while index < words.len() {
            let rest = &words[index..];
            let triggers =
                rules.triggers.iter().filter_map(|trigger| Some((trigger.phrases.longest_at(rest)?, trigger)));
            let (None, Some((length, trigger))) = (rules.inert.longest_at(rest), triggers.max_by_key(|found| found.0))
            else {
                index += rules.inert.longest_at(rest).unwrap_or(1);
                continue;
            };
            let start = index + length;
            if !trigger.concord || triggers_by_word[index].is_none() {
                let after = &words[start..words.len().min(start + MAX_SCOPE_WORDS)];
                let opens_clause = index == 0
                    || rules.conjunctions.contains(&words[index - 1])
                    || rules.relatives.contains(&words[index - 1]);
                for word in &mut triggers_by_word[start..][..self.scope_length(trigger, after, opens_clause)?] {
                    *word = if word.is_none() { Some((index..start, trigger)) } else { None };
                }
            }
            index = start;
        }
        Ok(triggers_by_word)
    }

    /// How many of the words after a trigger are in its scope.
    fn scope_length(&self, trigger: &Trigger, words: &[String], opens_clause: bool) -> Result<usize> {
        let rules = &self.grammar.reversal;
        // The verb of a relative clause belongs to the scope, and so does that of a subject such as "no dog".
        let mut awaits_verb = opens_clause && trigger.head.is_none();
        let (mut has_head, mut may_have_head, mut follows_plural) = (trigger.pronoun, false, false);
        // The verb after the auxiliary of a relative clause belongs to that clause: "who did not eat".
        let mut follows_auxiliary = false;
        for (index, word) in words.iter().enumerate() {
            if rules.conjunctions.contains(word) {
                return Ok(index);
            }
            let is_function = self.grammar.function_words.contains(word);
            let mut is_verb = match trigger.head {
                Some(_) => rules.auxiliaries.contains(word) || rules.base_auxiliaries.contains(word),
                None => rules.auxiliaries.contains(word) && index > 0,
            };
            if let Some(head) = trigger.head.as_deref().filter(|_| !is_function) {
                let classes = Classes(self.dictionary.readings(word)?);
                let (is_noun, is_adjective) = (classes.is(PartOfSpeech::Noun), classes.is(PartOfSpeech::Adjective));
                // No verb follows a determiner: "every road to the left".
                let follows_determiner = index > 0 && self.grammar.reference.determiners.contains(&words[index - 1]);
                // After a word that is noun and adjective, only a past tense shows a verb: "every native drove".
                let is_past = may_have_head && classes.has(PartOfSpeech::Verb, "Tense=Past");
                is_verb = (has_head || is_past || awaits_verb || index > 0 && !is_noun && !is_adjective)
                    && !follows_determiner
                    && !follows_auxiliary
                    && classes.is_finite(follows_plural);
                may_have_head = !is_verb && (classes.0.is_empty() || classes.has(PartOfSpeech::Noun, head));
                has_head = !is_verb && (has_head || may_have_head && !is_adjective);
                (follows_plural, follows_auxiliary) = (!is_verb && classes.is_plural(), false);
            } else {
                (has_head, may_have_head, follows_plural) = (false, false, false);
                follows_auxiliary |= is_verb;
            }
            if is_verb && !awaits_verb {
                return Ok(index);
            }
            awaits_verb = rules.relatives.contains(word) || awaits_verb && !is_verb;
        }
        Ok(words.len())
    }
}

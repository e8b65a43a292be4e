//! Tells a noun phrase's case from its place, for determiners that serve several: "eine", "der".

use lexent_sdk::proto::PartOfSpeech::Noun;

use super::NounPhrase;
use crate::edits::Sentence;

const NOMINATIVE: &str = "";
const ACCUSATIVE: &str = "Case=Acc";
const DATIVE: &str = "Case=Dat";
const GENITIVE: &str = "Case=Gen";

/// The cases that the phrase may have, the likeliest first.
pub(super) fn by_likelihood<'a>(sentence: &Sentence<'a>, phrase: &NounPhrase) -> Vec<&'a str> {
    let cases = &sentence.grammar.agreement.cases;
    if cases.is_empty() {
        return Vec::new();
    }
    if let Some(preposition) = phrase.preposition {
        let governed = cases.iter().filter(|(_, words)| sentence.is_in(preposition, words));
        // A bare noun after a preposition of two cases mostly says where, and not where to.
        return governed.map(|(case, _)| &**case).rev().collect();
    }
    // Without a determiner, a noun after another is its measure's content: "eine Flasche Wein".
    let follows_noun = phrase.determiner.is_some()
        && sentence.before(phrase.start).is_some_and(|index| sentence.is(index, Noun) && index > 0);
    let [first, second] =
        if is_subject(sentence, phrase) { [NOMINATIVE, ACCUSATIVE] } else { [ACCUSATIVE, NOMINATIVE] };
    if follows_noun { vec![GENITIVE, first, second, DATIVE] } else { vec![first, second, DATIVE, GENITIVE] }
}

/// Whether the phrase is the subject, or the predicate of a copula. It is if its clause has no other subject.
fn is_subject(sentence: &Sentence, phrase: &NounPhrase) -> bool {
    let clause = sentence.clause(sentence.target);
    let others = clause.clone().filter(|index| !(phrase.start..=sentence.target).contains(index));
    let has_full_verb = others.clone().any(|index| sentence.is_participle(index) && !sentence.is_copula(index));
    if others.clone().any(|index| sentence.is_copula(index)) && !has_full_verb {
        return true;
    }
    let is_free_noun = |index: usize| {
        let mut opening =
            sentence.leftwards(index).take_while(|&word| !sentence.is(word, Noun) && !sentence.is_finite(word));
        let is_noun = sentence.is(index, Noun) && !sentence.is_in(index, &sentence.syntax.times)
            || sentence.is_in(index, &sentence.syntax.objects);
        is_noun && !opening.any(|word| sentence.is_preposition(word))
    };
    !others.clone().any(|index| sentence.is_in(index, &sentence.syntax.subjects))
        && !(clause.start..phrase.start).any(is_free_noun)
}

//! Which of its senses a word has in a text.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::capability::{Neighbor, PartOfSpeech, Reading, Relation};
use crate::substitution::candidates::NEAR;
use crate::{Resources, Result};

/// How much likelier a sense is for each word of the text that its glosses have.
const GLOSS_ODDS: f64 = 12.0;

/// A sense is told by its lexicon and its rank there.
pub(crate) type Sense<'a> = (&'a str, u32);

pub(crate) fn sense(link: &Neighbor) -> Sense<'_> {
    (&link.source, link.sense_rank)
}

/// The probability of each sense among those of its lexicon: by its rank, by the text's other words in its
/// glosses, and by how well the model likes its words here.
pub(crate) fn beliefs<'a>(
    resources: &Resources,
    term: &str,
    links: &'a [Neighbor],
    others: &[String],
    shares: &HashMap<String, f64>,
) -> Result<BTreeMap<Sense<'a>, f64>> {
    let mut by_sense = BTreeMap::<_, Vec<_>>::new();
    links
        .iter()
        .filter(|link| link.relation != Relation::Antonym)
        .for_each(|link| by_sense.entry(sense(link)).or_default().push(link));
    let forms = others.iter().map(|lemma| forms_of(resources, lemma)).collect::<Result<Vec<_>>>()?;

    let mut beliefs = BTreeMap::new();
    for (sense, links) in by_sense {
        let texts: HashSet<_> = links
            .iter()
            .filter(|link| link.relation != Relation::Associated)
            .flat_map(|link| [&link.lemma].into_iter().chain(NEAR.contains(&link.relation).then_some(&link.gloss)))
            .collect();
        let words = || {
            texts
                .iter()
                .flat_map(|text| telling_parts(text, term))
                .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()))
        };
        let met = forms.iter().filter(|forms| words().any(|word| forms.contains(&word.to_lowercase()))).count();
        let near = links.iter().filter(|link| NEAR.contains(&link.relation));
        let liked = near.filter_map(|link| shares.get(&link.lemma)).fold(0.002, |best, &share| share.max(best));
        beliefs.insert(sense, f64::from(sense.1).powi(-2) * GLOSS_ODDS.powi(met.min(3) as i32) * liked);
    }
    let mut totals = HashMap::<_, f64>::new();
    beliefs.iter().for_each(|((source, _), belief)| *totals.entry(*source).or_default() += belief);
    beliefs.iter_mut().for_each(|((source, _), belief)| *belief /= totals[source]);
    Ok(beliefs)
}

/// A gloss without the quoted examples of other words: "a flash car" says nothing of cheap cars.
fn telling_parts<'a>(gloss: &'a str, term: &str) -> impl Iterator<Item = &'a str> {
    gloss.split("; ").filter(move |part| !part.starts_with('"') || part.contains(term))
}

/// A lemma and its plural. Glosses are too many to analyse for each request.
fn forms_of(resources: &Resources, lemma: &str) -> Result<Vec<String>> {
    let plural = Reading { part_of_speech: Some(PartOfSpeech::Noun), form: "Number=Plur".into(), ..Reading::default() };
    Ok([resources.analyzer().inflect(&[lemma], &plural)?.concat(), vec![lemma.to_owned()]].concat())
}

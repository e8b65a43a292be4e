//! Translates a table's own tags into classes and Universal Dependencies features.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Description, matches};
use crate::features;
use crate::grammar::{Class, Pattern};

/// The features that only a verb has. A participle that is also read as an adjective loses them.
const VERBAL: [&str; 4] = ["Mood", "Person", "Tense", "VerbForm"];

/// One thing that a tag stands for.
pub(super) struct Meaning {
    pub class: Class,
    pub form: Rc<str>,
    pub traits: Rc<str>,
    pub is_rare: bool,
}

/// All that a tag stands for. It has several meanings if it gives several classes, or several values of a feature.
pub(super) fn meanings(description: &Description, tag: &str) -> Vec<Meaning> {
    if matches(description.skip.as_ref(), tag) {
        return Vec::new();
    }
    let mut values = BTreeMap::<&str, Vec<(usize, &str)>>::new();
    for (position, found) in matching(&description.features, tag) {
        for feature in features::split(found) {
            let name = feature.split('=').next().unwrap_or(feature);
            values.entry(name).or_default().push((position, feature));
        }
    }
    let values = BTreeMap::from_iter(values.into_iter().map(|(name, found)| (name, last_ones(found))));

    let mut meanings = Vec::new();
    for &class in last_ones(matching(&description.classes, tag).collect()) {
        let mut combinations = vec![String::new()];
        for (_, values) in values.iter().filter(|(name, values)| applies(class, name, values)) {
            let extend =
                |before: &String| Vec::from_iter(values.iter().map(|value| features::join([&**before, value])));
            combinations = combinations.iter().flat_map(extend).collect();
        }
        meanings.extend(combinations.iter().map(|features| {
            let (form, traits) = features::form_and_traits(class, features);
            let is_rare = matches(description.rare.as_ref(), tag);
            Meaning { class, form: form.into(), traits: traits.into(), is_rare }
        }));
    }
    meanings
}

/// The value of each rule that matches a tag, with the position of its last match.
fn matching<'a, T>(rules: &'a [(Pattern, T)], tag: &str) -> impl Iterator<Item = (usize, &'a T)> {
    rules.iter().filter_map(move |(pattern, value)| Some((pattern.0.find_iter(tag).last()?.start(), value)))
}

/// The values that were found furthest on in a tag. So the fields of a suffix overrule those of its stem.
fn last_ones<T: PartialEq>(found: Vec<(usize, T)>) -> Vec<T> {
    let last = found.iter().map(|&(position, _)| position).max();
    let mut values = Vec::from_iter(found.into_iter().filter(|own| Some(own.0) == last).map(|(_, value)| value));
    values.dedup();
    values
}

fn applies(class: Class, name: &str, values: &[&str]) -> bool {
    match class {
        Class::Verb | Class::Function => true,
        Class::Adverb => name == "Degree",
        // A noun of either gender has none of its own.
        Class::Noun if name == "Gender" => values.len() == 1,
        Class::Noun | Class::Adjective => !VERBAL.contains(&name),
    }
}

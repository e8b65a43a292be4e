//! Universal Dependencies features, written as one string: `Gender=Fem|Number=Plur`.

use crate::grammar::Class;

/// The features of a string, one by one.
pub(crate) fn split(features: &str) -> impl Iterator<Item = &str> {
    features.split('|').filter(|feature| !["", "_"].contains(feature))
}

/// Features as one string, sorted and without repeats.
pub(crate) fn join<'a>(features: impl IntoIterator<Item = &'a str>) -> String {
    let mut features: Vec<_> = features.into_iter().flat_map(split).collect();
    features.sort_unstable();
    features.dedup();
    features.join("|")
}

/// Whether `form` has every feature of `wanted`.
pub(crate) fn has(form: &str, wanted: &str) -> bool {
    split(wanted).all(|feature| split(form).any(|own| own == feature))
}

/// The features with one of these names.
pub(crate) fn only(features: &str, names: &[&str]) -> String {
    join(split(features).filter(|feature| names.contains(&name(feature))))
}

/// The features with none of these names.
pub(crate) fn without(features: &str, names: &[&str]) -> String {
    join(split(features).filter(|feature| !names.contains(&name(feature))))
}

/// The value of the feature of this name.
pub(crate) fn value<'a>(features: &'a str, wanted: &str) -> Option<&'a str> {
    split(features)
        .filter_map(|feature| feature.split_once('='))
        .find(|(name, _)| *name == wanted)
        .map(|(_, value)| value)
}

/// Divides a table's features into the name of a form and the lemma's own features (`traits`), such as a noun's gender.
///
/// The features of the dictionary form are dropped from the name, so that form has the empty name in every table.
pub(crate) fn form_and_traits(class: Class, features: &str) -> (String, String) {
    let traits = if class == Class::Noun { only(features, &["Gender"]) } else { String::new() };
    let is_finite = value(features, "Person").is_some();
    let is_marked = |feature: &&str| match *feature {
        "Case=Nom" | "Degree=Pos" | "VerbForm=Inf" | "VerbForm=Fin" => false,
        "Number=Sing" | "Gender=Masc" => is_finite,
        feature => !has(&traits, feature),
    };
    (join(split(features).filter(is_marked)), traits)
}

fn name(feature: &str) -> &str {
    feature.split('=').next().unwrap_or(feature)
}

//! Language tags, such as `it-IT`.

/// The position of the name that a tag stands for: the same name, or else the tag without its region.
///
/// Letter case does not count, and `_` may stand for `-`. Only a region is dropped, so `en-small` is never
/// taken for `en`.
pub(crate) fn position<'a>(names: impl Iterator<Item = &'a str> + Clone, tag: &str) -> Option<usize> {
    let find = |tag: &str| {
        let exact = names.clone().position(|name| name.eq_ignore_ascii_case(tag));
        exact.or_else(|| names.clone().position(|name| normalize(name) == normalize(tag)))
    };
    find(tag).or_else(|| {
        let (language, _) = tag.rsplit_once(['-', '_']).filter(|(_, last)| is_region(last))?;
        find(language)
    })
}

/// The region of a tag, in capitals.
pub(crate) fn region(tag: &str) -> Option<String> {
    tag.rsplit_once(['-', '_']).filter(|(_, last)| is_region(last)).map(|(_, region)| region.to_ascii_uppercase())
}

fn normalize(tag: &str) -> String {
    tag.to_ascii_lowercase().replace('_', "-")
}

/// In BCP 47, a region is two letters or three digits.
fn is_region(subtag: &str) -> bool {
    match subtag.len() {
        2 => subtag.bytes().all(|byte| byte.is_ascii_alphabetic()),
        3 => subtag.bytes().all(|byte| byte.is_ascii_digit()),
        _ => false,
    }
}

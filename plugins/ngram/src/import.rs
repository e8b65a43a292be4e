//! Reads files of counts: Web 1T, the three versions of Google Books, and `ngram,count`.

use std::path::Path;

use lexent_sdk::spelling;
use lexent_source::table::fields;
use lexent_source::{Error, Problem, Result, for_each_entry};

use crate::counter::Counter;

const LAYOUT: &str = "write an n-gram, a tab or comma, and a whole number";

/// The characters that may stand between an n-gram and its count, in the order in which they are tried.
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// How many lines of title and header may stand before the first count.
const MAX_PREAMBLE: usize = 4;

/// Google Books repeats its counts with these tags, as `burn_VERB` and `_VERB_`.
const TAGS: [&str; 13] = ["NOUN", "VERB", "ADJ", "ADV", "PRON", "DET", "ADP", "NUM", "CONJ", "PRT", "X", ".", "ROOT"];

/// Adds the counts in a file. Its first row of counts settles the separator, since an n-gram may hold the others.
pub(crate) fn read(path: &Path, counter: &mut Counter) -> Result<()> {
    let (mut preamble, mut separator) = (0, None);
    for_each_entry(path, |line| {
        if separator.is_none() {
            separator = SEPARATORS.into_iter().find(|&separator| row(line, separator).is_some());
        }
        if let Some((ngram, count)) = separator.and_then(|separator| row(line, separator)) {
            return normalize(&ngram).map_or(Ok(()), |ngram| counter.add(&ngram, count)).map_err(Problem::Fatal);
        }
        if fields(line).is_empty() {
            return Ok(());
        }
        if separator.is_some() {
            return Err(format!("is not a count; {LAYOUT}").into());
        }
        // Until a count has been read, nothing shows that this is a file of counts, so no row is skipped.
        preamble += 1;
        if preamble > MAX_PREAMBLE || has_number(line) {
            return Err(Problem::Fatal(format!("is not a count; {LAYOUT}. Running text is a corpus, not counts")));
        }
        Ok(())
    })?;
    separator.map(drop).ok_or_else(|| Error::in_file(path, format_args!("has no count; {LAYOUT}")))
}

/// Whether a field after the first starts with a digit. Such a line is a row with a bad count, not a title or header.
fn has_number(line: &str) -> bool {
    fields(line).iter().skip(1).any(|field| field.starts_with(char::is_numeric))
}

/// The n-gram of a row, and its count over all years.
fn row(line: &str, separator: char) -> Option<(String, u64)> {
    // In the tab-separated originals, a quote is a word.
    let quoted = line.strip_prefix('"').filter(|_| separator != '\t');
    let (ngram, rest) = match quoted.and_then(|quoted| quoted.rsplit_once(&format!("\"{separator}"))) {
        Some((ngram, rest)) => (ngram.replace("\"\"", "\""), rest),
        None => line.split_once(separator).map(|(ngram, rest)| (ngram.to_owned(), rest))?,
    };
    let number = |field: &str| field.trim().trim_matches('"').parse::<u64>().ok();
    let fields: Vec<_> = rest.trim_end_matches(separator).split(separator).collect();
    let count = match fields[..] {
        [count] => number(count).or_else(|| matches_in_year(count))?,
        // Google Books of 2009 and 2012 has the year, the matches, perhaps the pages, and the volumes.
        [year, matches, _] | [year, matches, _, _] if separator == '\t' && number(year).is_some() => number(matches)?,
        _ => fields.into_iter().try_fold(0u64, |sum, field| sum.checked_add(matches_in_year(field)?))?,
    };
    Some((ngram, count))
}

/// Reads a field of Google Books of 2020, which is `year,matches,volumes`.
fn matches_in_year(field: &str) -> Option<u64> {
    let [year, matches, _] = field.split(',').collect::<Vec<_>>()[..] else { return None };
    matches.parse().ok().filter(|_| year.len() == 4)
}

/// Gives the n-gram as a query spells it, or none if it is tagged.
fn normalize(ngram: &str) -> Option<String> {
    let words = ngram.split_whitespace().map(|word| match word {
        "_START_" => Some("<s>".to_owned()),
        "_END_" => Some("</s>".to_owned()),
        _ if word.trim_end_matches('_').rsplit_once('_').is_some_and(|(_, tag)| TAGS.contains(&tag)) => None,
        _ => Some(spelling::lowercase(word)),
    });
    Some(words.collect::<Option<Vec<_>>>()?.join(" "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_layout_is_read() {
        let rows = [
            ("a b\t12", '\t', "a b"),
            ("\" a \"\t12", '\t', "\" a \""),
            ("a b\t1999\t12\t3", '\t', "a b"),
            ("a b\t1999\t12\t7\t3", '\t', "a b"),
            ("a b\t1999,5,1\t2000,7,2", '\t', "a b"),
            ("\"che , in\",12", ',', "che , in"),
            ("che , in;12;", ';', "che , in"),
        ];
        for (line, separator, ngram) in rows {
            assert_eq!(row(line, separator), Some((ngram.to_owned(), 12)), "in {line:?}");
        }
        assert_eq!(row("a b,1,234", ','), None, "a thousands separator is not guessed at");
        assert_eq!(
            [normalize("_START_ The"), normalize("burn_VERB it"), normalize("a _NOUN_")],
            [Some("<s> the".into()), None, None]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_quoted_ngram_comes_back(ngram in "[a-cé,;\" 1]{0,12}", count: u64) {
            let line = format!("\"{}\",{count}", ngram.replace('"', "\"\""));
            prop_assert_eq!(row(&line, ','), Some((ngram, count)));
        }
    }
}

//! The `ngram` plugin: how often sequences of one to five words occur.
//!
//! An n-gram is stored as the 64-bit XXH3 hash of its text, with its count, and the records are sorted by hash.
//! Records of one size sort quickly on disk, and evenly spread hashes are found in a few probes. Among four billion
//! n-grams, one lookup in four billion meets another n-gram with the same hash.

mod counter;
mod files;
mod import;

use counter::Counter;
use lexent_sdk::proto::{Capability, DescribeResponse, Terms};
use lexent_sdk::store::{Format, Section, Writer};
use lexent_sdk::{Build, Error, Ngrams, Open, Plugin, Result, Settings, source};

const FORMAT: Format = Format { name: "ngram", version: 1 };

/// Raised when the readers make something else of the same sources, so that those are built again.
const READER_REVISION: u32 = 2;

/// How many places a lookup guesses before it turns to a binary search. Evenly spread hashes need about five.
const MAX_GUESSES: usize = 8;

/// The longest n-gram that is counted in a corpus.
const ORDER: usize = 5;

/// The memory that sorting may use, unless the setting says otherwise.
const SORT_MEBIBYTES: usize = 256;

/// One n-gram, as it is stored.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Record {
    hash: u64,
    count: u64,
}

fn hash(ngram: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(ngram.as_bytes())
}

/// An open file of counts.
pub struct Counts(Section<Record>);

impl Plugin for Counts {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        settings.allow(&["sort_mebibytes"])?;
        settings.number("sort_mebibytes")?;
        Ok(DescribeResponse {
            capabilities: vec![Capability::Ngrams.into()],
            format: format!("{FORMAT}-r{READER_REVISION}"),
            terms: Terms::Tokens.into(),
            ..Default::default()
        })
    }

    fn build(build: &Build) -> Result<()> {
        if build.sources.is_empty() && build.documents.is_none() {
            return Err(Error::Invalid("n-grams need a `source`: files of counts, or `corpus:FILE`".into()));
        }
        let mebibytes = build.settings.number("sort_mebibytes")?.unwrap_or(SORT_MEBIBYTES);
        let mut counter = Counter::beside(&build.output, mebibytes.saturating_mul(1 << 20));
        for path in files::of_counts(&build.sources)? {
            import::read(&path, &mut counter)?;
        }
        if let Some(documents) = &build.documents {
            source::for_each_line(documents, |sentence| count_sentence(&sentence.replace('\t', " "), &mut counter))?;
        }
        let mut writer = Writer::create(&build.output, FORMAT)?;
        counter.write(&mut writer, "records")?;
        writer.finish()
    }

    fn open(open: &Open) -> Result<Self> {
        open.store(FORMAT)?.section("records").map(Self)
    }

    fn ngrams(&self) -> Option<&dyn Ngrams> {
        Some(self)
    }
}

/// Counts each n-gram of a sentence whose words have one space between them.
fn count_sentence(sentence: &str, counter: &mut Counter) -> Result<(), String> {
    let word_ends: Vec<_> = sentence.match_indices(' ').map(|(end, _)| end).chain([sentence.len()]).collect();
    let mut start = 0;
    for (word, word_end) in word_ends.iter().enumerate() {
        for &end in word_ends[word..].iter().take(ORDER) {
            counter.add(&sentence[start..end], 1)?;
        }
        start = word_end + 1;
    }
    Ok(())
}

impl Ngrams for Counts {
    fn count(&self, ngram: &str) -> Result<u64> {
        Ok(find(&self.0, hash(ngram)).map_or(0, |record| record.count))
    }
}

/// An interpolation search: each guess moves by as many places as the last hash was off. A binary search of what
/// is left bounds the cost when the hashes are not evenly spread.
fn find(records: &[Record], hash: u64) -> Option<&Record> {
    let places_apart = |a: u64, b: u64| ((u128::from(a.abs_diff(b)) * records.len() as u128) >> 64) as usize;
    let (mut low, mut high, mut guess) = (0, records.len(), places_apart(hash, 0));
    for _ in 0..MAX_GUESSES {
        if low == high {
            return None;
        }
        guess = guess.clamp(low, high - 1);
        let step = places_apart(hash, records[guess].hash);
        match records[guess].hash.cmp(&hash) {
            std::cmp::Ordering::Equal => return Some(&records[guess]),
            std::cmp::Ordering::Less => (low, guess) = (guess + 1, guess + step),
            std::cmp::Ordering::Greater => (high, guess) = (guess, guess.saturating_sub(step)),
        }
    }
    let rest = &records[low..high];
    rest.binary_search_by_key(&hash, |record| record.hash).ok().map(|place| &rest[place])
}

lexent_sdk::export!(lexent_ngram_plugin, Counts);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_record_is_found_however_they_are_spread(
            hashes in prop::collection::btree_set(prop_oneof![any::<u64>(), 0..100u64], 0..200),
        ) {
            let records: Vec<_> = hashes.iter().map(|&hash| Record { hash, count: 1 }).collect();
            for hash in hashes.iter().flat_map(|&hash| [hash, hash ^ 1]).chain([0, u64::MAX]) {
                prop_assert_eq!(find(&records, hash).map(|record| record.hash), hashes.get(&hash).copied());
            }
        }
    }
}

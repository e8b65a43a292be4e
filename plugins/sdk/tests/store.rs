//! Built files open whole, or not at all.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use lexent_sdk::store::{Format, Store, Table, Writer};
use lexent_sdk::{Error, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FORMAT: Format = Format { name: "test", version: 1 };

fn write(path: &Path, rows: &BTreeMap<String, String>) {
    let mut writer = Writer::create(path, FORMAT).unwrap();
    Table::write(&mut writer, "rows", rows.clone()).unwrap();
    writer.section("numbers", &[1.5f32, -2.0]).unwrap();
    writer.finish().unwrap();
}

fn open_verified(path: &Path) -> Result<Store> {
    let store = Store::open(path, FORMAT)?;
    store.verify()?;
    Ok(store)
}

#[track_caller]
fn assert_damaged(outcome: Result<Store>, problem: &str) {
    match outcome {
        Err(Error::Damaged(message)) => assert!(message.contains("file.lex") && message.contains(problem), "{message}"),
        other => panic!("expected a damaged file, got {:?}", other.err()),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_was_written_is_read(rows in prop::collection::btree_map("\\PC{0,8}", "\\PC{0,20}", 0..40)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file.lex");
        write(&path, &rows);

        let store = open_verified(&path).unwrap();
        let table = Table::<String>::open(&store, "rows").unwrap();
        for (key, value) in rows {
            prop_assert_eq!(table.get(key).unwrap(), Some(value));
        }
        prop_assert_eq!(table.get("longer than any key").unwrap(), None);
        prop_assert_eq!(&store.section::<f32>("numbers").unwrap()[..], [1.5, -2.0]);
    }
}

#[test]
fn every_truncation_and_flipped_byte_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.lex");
    write(&path, &[("key".into(), "value".into())].into());
    let whole = fs::read(&path).unwrap();

    for position in 0..whole.len() {
        fs::write(&path, &whole[..position]).unwrap();
        assert_damaged(Store::open(&path, FORMAT), "truncated");

        let mut flipped = whole.clone();
        flipped[position] ^= 0x10;
        fs::write(&path, flipped).unwrap();
        assert_damaged(open_verified(&path), "");
    }
}

#[test]
fn another_format_or_version_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.lex");
    write(&path, &BTreeMap::new());
    assert_damaged(Store::open(&path, Format { version: 2, ..FORMAT }), "format version 1");
    assert_damaged(Store::open(&path, Format { name: "other", ..FORMAT }), "not a built other file");
}

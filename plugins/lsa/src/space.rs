//! The role `vectors`: a domain vector for each lemma.

use std::collections::BTreeMap;
use std::path::Path;

use half::f16;
use half::slice::HalfFloatSliceExt;
use lexent_sdk::proto::{Capability, DescribeResponse, TermVector, Terms};
use lexent_sdk::store::{Format, Section, Table, Writer};
use lexent_sdk::{Build, Open, Result, Settings, Vectors};

use crate::matrix::Matrix;
use crate::svd;

const FORMAT: Format = Format { name: "lsa", version: 1 };

/// The default of the setting `dimensions`.
const DIMENSIONS: usize = 300;

/// The default of the setting `terms`.
const TERMS: usize = 100_000;

/// An open space.
pub(crate) struct Space {
    terms: Table<Term>,
    /// The domain vectors, one after another. Half precision is ample for a cosine.
    domains: Section<f16>,
}

/// Where a term's vector is in the domains, and the term's inverse document frequency.
#[derive(Clone, Copy, PartialEq, prost::Message)]
struct Term {
    #[prost(uint64, tag = 1)]
    start: u64,
    #[prost(uint64, tag = 2)]
    end: u64,
    #[prost(float, tag = 3)]
    idf: f32,
}

/// The largest number of dimensions and of terms that the settings allow.
fn sizes(settings: &Settings) -> Result<(usize, usize)> {
    settings.allow(&["role", "dimensions", "terms"])?;
    Ok((settings.number("dimensions")?.unwrap_or(DIMENSIONS), settings.number("terms")?.unwrap_or(TERMS)))
}

impl Space {
    pub fn describe(settings: &Settings) -> Result<DescribeResponse> {
        let (dimensions, terms) = sizes(settings)?;
        Ok(DescribeResponse {
            capabilities: vec![Capability::Vectors.into()],
            format: format!("{FORMAT}-{terms}x{dimensions}"),
            terms: Terms::Lemmas.into(),
            ..Default::default()
        })
    }

    pub fn build(build: &Build, documents: &Path) -> Result<()> {
        let (dimensions, terms) = sizes(&build.settings)?;
        let matrix = Matrix::read(documents, terms)?;
        let (vectors, values) = svd::truncated(matrix.terms.len(), &matrix.documents, dimensions);

        // The domain matrix of Gliozzo (2005): the singular vectors are scaled by the square roots of their values,
        // and then each term's row is normalised to a length of one.
        let domains = vectors * values.sqrt();
        let (mut stored, mut terms) = (Vec::with_capacity(domains.len()), BTreeMap::new());
        for (row, (term, idf)) in domains.rows().into_iter().zip(matrix.terms) {
            let (start, length) = (stored.len() as u64, row.dot(&row).sqrt().max(f32::MIN_POSITIVE));
            stored.extend(row.iter().map(|value| f16::from_f32(value / length)));
            terms.insert(term, Term { start, end: stored.len() as u64, idf });
        }
        let mut writer = Writer::create(&build.output, FORMAT)?;
        writer.section("domains", &stored)?;
        Table::write(&mut writer, "terms", terms)?;
        writer.finish()
    }

    pub fn open(open: &Open) -> Result<Self> {
        let store = open.store(FORMAT)?;
        Ok(Self { terms: Table::open(&store, "terms")?, domains: store.section("domains")? })
    }
}

impl Vectors for Space {
    fn vector(&self, term: &str) -> Result<TermVector> {
        let Term { start, end, idf } = self.terms.get(term)?.unwrap_or_default();
        let domains = self.domains.get(start as usize..end as usize).ok_or_else(|| self.domains.damaged())?;
        Ok(TermVector { domains: domains.to_f32_vec(), idf })
    }
}

//! Measures query expansion by the rankings of a real search engine.

mod collection;
mod search;

use std::collections::HashMap;

use lexent_core::tasks::expand::Query;
use lexent_host::config::CORPUS_RESOURCE;
use lexent_host::limits::MAX_QUERY_BYTES;
use lexent_host::{Engine, Route};
use serde::Serialize;

pub use self::collection::{Collection, Record, Topic};
use self::search::{Clause, SearchEngine};
use crate::{Error, Result, each, percent};

/// The rank up to which nDCG counts.
const NDCG_DEPTH: usize = 10;

/// How to run a collection.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// The language, or empty for the default. It must have the collection's documents as its corpus.
    pub language: &'a str,
    /// Whether to expand without the masked model.
    pub no_model: bool,
    /// Whether the search engine should keep words as they are, stop words too.
    pub no_stemming: bool,
}

/// How well each way to write a query ranks.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The number of documents.
    pub documents: usize,
    /// The number of queries that were run.
    pub queries: usize,
    /// How many of them are empty or too long to expand. They are searched as they are.
    pub unexpanded_queries: usize,
    /// Whether the search engine stemmed words.
    pub stemmed: bool,
    /// The queries as they are.
    pub bm25: Figures,
    /// With pseudo-relevance feedback.
    pub rm3: Figures,
    /// With `Expand`, and the documents as its corpus.
    pub expand: Figures,
    /// With `Expand`, and no corpus.
    pub expand_without_corpus: Figures,
}

/// The figures of one way, in percent.
#[derive(Debug, Serialize)]
pub struct Figures {
    /// Mean average precision.
    pub map: f64,
    /// The mean nDCG of the first ten documents.
    pub ndcg10: f64,
    /// The share of the queries whose average precision is above that with BM25 alone.
    pub helped: f64,
    /// The share of the queries whose average precision is below it.
    pub hurt: f64,
}

/// The measures of one ranking.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Quality {
    average_precision: f64,
    ndcg: f64,
}

/// Runs every query of a collection in four ways.
pub fn evaluate(engine: &Engine, collection: &Collection, options: Options) -> Result<Report> {
    let name = engine.language(options.language)?.name();
    let language = search::language(engine.config().languages[name].code(name)).filter(|_| !options.no_stemming);
    let index = SearchEngine::new(&collection.documents, language)?;
    let can_expand = |topic: &Topic| (1..=MAX_QUERY_BYTES).contains(&topic.query.text.len());

    let qualities = each("Searching", &collection.topics, |topic| {
        let Record { id, text } = &topic.query;
        let own = index.clauses(text);
        let expanded = |resources: &[String]| -> Result<Vec<Clause>> {
            if !can_expand(topic) {
                return Ok(own.clone());
            }
            let route = Route { language: name, resources, ..Route::default() };
            let query = Query { no_model: options.no_model, ..Query::new(text) };
            let expanded = engine.expand(route, &query).map_err(|error| Error::at_item(id, error))?.value;
            let expansions = expanded.terms.iter().flat_map(|term| &term.expansions).map(|own| (&own.text, own.weight));
            let added = expansions.chain(expanded.related.iter().map(|word| (&word.text, word.weight)));
            Ok(added.map(|(text, weight)| (index.terms(text), weight as f32)).chain(own.clone()).collect())
        };
        let plain = index.search(&own)?;
        let rankings = [
            index.search(&index.rm3(&own, &plain))?,
            index.search(&expanded(&[])?)?,
            index.search(&expanded(&[format!("-{CORPUS_RESOURCE}")])?)?,
            plain,
        ];
        Ok(rankings.map(|ranking| Quality::of(ranking.iter().map(|(document, _)| &*document.id), &topic.grades)))
    })?;

    let way = |way: usize| Vec::from_iter(qualities.iter().map(|own| own[way]));
    let [rm3, expand, expand_without_corpus, bm25] = [0, 1, 2, 3].map(way);
    Ok(Report {
        documents: collection.documents.len(),
        queries: collection.topics.len(),
        unexpanded_queries: collection.topics.iter().filter(|topic| !can_expand(topic)).count(),
        stemmed: language.is_some(),
        bm25: Figures::of(&bm25, &bm25),
        rm3: Figures::of(&rm3, &bm25),
        expand: Figures::of(&expand, &bm25),
        expand_without_corpus: Figures::of(&expand_without_corpus, &bm25),
    })
}

impl Quality {
    /// Measures a ranking as `trec_eval` does. A document's gain is its grade.
    fn of<'a>(ranking: impl Iterator<Item = &'a str>, grades: &HashMap<String, f64>) -> Self {
        let gains = Vec::from_iter(ranking.map(|id| grades.get(id).copied().unwrap_or(0.0)));
        let relevant_ranks = gains.iter().zip(1..).filter(|(gain, _)| **gain > 0.0).map(|(_, rank)| f64::from(rank));
        let precisions: f64 = relevant_ranks.zip(1..).map(|(rank, found)| f64::from(found) / rank).sum();

        let mut ideal = Vec::from_iter(grades.values().copied());
        ideal.sort_by(|a, b| b.total_cmp(a));
        let dcg = |gains: &[f64]| -> f64 {
            gains.iter().take(NDCG_DEPTH).zip(1..).map(|(gain, rank)| gain / f64::from(rank + 1).log2()).sum()
        };
        Self { average_precision: precisions / grades.len() as f64, ndcg: dcg(&gains) / dcg(&ideal) }
    }
}

impl Figures {
    fn of(own: &[Quality], baseline: &[Quality]) -> Self {
        let changes = own.iter().zip(baseline).map(|(own, other)| own.average_precision - other.average_precision);
        Self {
            map: percent(own.iter().map(|own| own.average_precision).sum(), own.len()),
            ndcg10: percent(own.iter().map(|own| own.ndcg).sum(), own.len()),
            helped: percent(changes.clone().filter(|&change| change > 0.0).count() as f64, own.len()),
            hurt: percent(changes.filter(|&change| change < 0.0).count() as f64, own.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ranking_is_measured_against_all_relevant_documents() {
        let grades = [("a", 1.0), ("b", 3.0), ("unfound", 1.0)].map(|(id, grade)| (id.to_owned(), grade)).into();
        let Quality { average_precision, ndcg } = Quality::of(["a", "x", "b"].into_iter(), &grades);
        assert!((average_precision - (1.0 + 2.0 / 3.0) / 3.0).abs() < 1e-12, "{average_precision}");
        assert!((ndcg - (1.0 + 3.0 / 2.0) / (3.0 + 1.0 / 3f64.log2() + 0.5)).abs() < 1e-12, "{ndcg}");
    }
}

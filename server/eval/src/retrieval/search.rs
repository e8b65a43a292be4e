//! A BM25 search engine in memory, on tantivy, with RM3 as the baseline of query expansion.

use std::collections::BTreeMap;

use tantivy::collector::TopDocs;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::{BooleanQuery, BoostQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Language, LowerCaser, SimpleTokenizer, Stemmer, StopWordFilter, TextAnalyzer};
use tantivy::{Index, IndexWriter, Searcher, Term, doc};

use super::collection::Record;

/// How many documents a ranking has, as in TREC.
const DEPTH: usize = 1000;

/// The memory in which tantivy builds a segment.
const WRITER_BYTES: usize = 200 << 20;

/// RM3's feedback documents, its terms, and the share of the original query. The first and the last are the usual values.
/// The usual 10 terms rank worse than 50 do.
const RM3_DOCUMENTS: usize = 10;
const RM3_TERMS: usize = 50;
const RM3_QUERY_SHARE: f32 = 0.5;

/// A word or phrase of a query with its boost. Each term has its position in the phrase.
pub(super) type Clause = (Vec<(usize, String)>, f32);

/// An index of a collection's documents.
pub(super) struct SearchEngine<'a> {
    documents: &'a [Record],
    analyzer: TextAnalyzer,
    searcher: Searcher,
    text: Field,
}

impl<'a> SearchEngine<'a> {
    /// Indexes documents. Their words are stemmed, and their stop words dropped, if tantivy knows the `language`.
    pub fn new(documents: &'a [Record], language: Option<Language>) -> tantivy::Result<Self> {
        let mut analyzer = TextAnalyzer::builder(SimpleTokenizer::default()).filter_dynamic(LowerCaser);
        if let Some(stop_words) = language.and_then(StopWordFilter::new) {
            analyzer = analyzer.filter_dynamic(stop_words);
        }
        if let Some(language) = language {
            analyzer = analyzer.filter_dynamic(Stemmer::new(language));
        }
        let analyzer = analyzer.build();

        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("own")
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let text = schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
        let number = schema.add_u64_field("number", FAST);
        let index = Index::create_in_ram(schema.build());
        index.tokenizers().register("own", analyzer.clone());
        // With one thread and no merges, the documents keep their order, and so ties are always broken alike.
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_BYTES)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        for (document, place) in documents.iter().zip(0u64..) {
            writer.add_document(doc!(text => document.text.as_str(), number => place))?;
        }
        writer.commit()?;
        Ok(Self { documents, analyzer, searcher: index.reader()?.searcher(), text })
    }

    /// The terms of a text, with their positions.
    pub fn terms(&self, text: &str) -> Vec<(usize, String)> {
        let mut terms = Vec::new();
        self.analyzer.clone().token_stream(text).process(&mut |token| terms.push((token.position, token.text.clone())));
        terms
    }

    /// A clause with the boost 1 for each word of a query.
    pub fn clauses(&self, query: &str) -> Vec<Clause> {
        self.terms(query).into_iter().map(|term| (vec![term], 1.0)).collect()
    }

    /// The best documents for the sum of some clauses, with their scores.
    pub fn search(&self, clauses: &[Clause]) -> tantivy::Result<Vec<(&'a Record, f32)>> {
        let boosted = |(terms, boost): &Clause| -> Option<Box<dyn Query>> {
            let term = |text: &str| Term::from_field_text(self.text, text);
            let query: Box<dyn Query> = match &terms[..] {
                [] => return None,
                [(_, text)] => Box::new(TermQuery::new(term(text), IndexRecordOption::WithFreqs)),
                _ => Box::new(PhraseQuery::new_with_offset(terms.iter().map(|(at, text)| (*at, term(text))).collect())),
            };
            Some(Box::new(BoostQuery::new(query, *boost)))
        };
        let query = BooleanQuery::union(clauses.iter().filter_map(boosted).collect());
        let segments = self.searcher.segment_readers().iter().map(|segment| segment.fast_fields().u64("number"));
        let numbers = segments.collect::<tantivy::Result<Vec<_>>>()?;
        let found = self.searcher.search(&query, &TopDocs::with_limit(DEPTH).order_by_score())?;
        let document = |(score, address): (f32, tantivy::DocAddress)| {
            Some((&self.documents[numbers[address.segment_ord as usize].first(address.doc_id)? as usize], score))
        };
        Ok(found.into_iter().filter_map(document).collect())
    }

    /// Expands a query by RM3 (Abdul-Jaleel and others, 2004): a mixture of the query and of the best documents of its
    /// `ranking`, each weighted by its score.
    pub fn rm3(&self, query: &[Clause], ranking: &[(&Record, f32)]) -> Vec<Clause> {
        let mut model = BTreeMap::<String, f32>::new();
        for (document, score) in ranking.iter().take(RM3_DOCUMENTS) {
            let terms = self.terms(&document.text);
            let share = score / terms.len() as f32;
            terms.into_iter().for_each(|(_, term)| *model.entry(term).or_default() += share);
        }
        let mut model = Vec::from_iter(model);
        model.sort_by(|a, b| b.1.total_cmp(&a.1));
        model.truncate(RM3_TERMS);

        let total: f32 = model.iter().map(|(_, weight)| weight).sum();
        let own = query.iter().map(|(terms, _)| (terms.clone(), RM3_QUERY_SHARE / query.len() as f32));
        own.chain(model.into_iter().map(|(term, weight)| (vec![(0, term)], (1.0 - RM3_QUERY_SHARE) * weight / total)))
            .collect()
    }
}

/// Tantivy's name for the language of a code such as `en`, if it has a stemmer for it.
pub(super) fn language(code: &str) -> Option<Language> {
    let name = frostem::Algorithm::from_name(code).ok()?.name();
    serde_json::from_value((name[..1].to_uppercase() + &name[1..]).into()).ok()
}

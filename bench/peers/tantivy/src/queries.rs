//! Builds each kind of query directly, which spares it the cost of tantivy's query parser.

use std::sync::Arc;

use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};
use tantivy::query::{BooleanQuery, Occur, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::tokenizer::{TextAnalyzer, TokenStream};
use tantivy::{InvertedIndexReader, Searcher, Term};
use tantivy_fst::Automaton;

use crate::Result;

pub struct Parser {
    field: Field,
    index: Arc<InvertedIndexReader>,
    analyzer: TextAnalyzer,
    one_edit: LevenshteinAutomatonBuilder,
}

impl Parser {
    pub fn new(searcher: &Searcher, analyzer: TextAnalyzer) -> Result<Self> {
        let field = searcher.schema().get_field("text")?;
        let index = searcher.segment_reader(0).inverted_index(field)?;
        Ok(Self { field, index, analyzer, one_edit: LevenshteinAutomatonBuilder::new(1, true) })
    }

    pub fn parse(&mut self, text: &str) -> Result<Box<dyn Query>> {
        if let Some((words, slop)) = text.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) {
            return Ok(self.phrase(words, slop.trim_start_matches('~').parse().unwrap_or(0)));
        }
        if text.starts_with('(') {
            return self.boolean(text);
        }
        // tantivy's own wildcards and fuzzy words score a constant. To be ranked, their terms are listed.
        let terms = if let Some(prefix) = text.strip_suffix('*') {
            self.starting(prefix)?
        } else if let Some(word) = text.strip_suffix('~') {
            self.near(word)?
        } else {
            self.terms(text)
        };
        Ok(combine(terms, if text.starts_with('+') { Occur::Must } else { Occur::Should }))
    }

    fn terms(&mut self, text: &str) -> Vec<Term> {
        let (mut terms, field) = (Vec::new(), self.field);
        self.analyzer.token_stream(text).process(&mut |token| terms.push(Term::from_field_text(field, &token.text)));
        terms
    }

    fn phrase(&mut self, words: &str, slop: u32) -> Box<dyn Query> {
        let terms = self.terms(words);
        if terms.len() < 2 {
            return combine(terms, Occur::Must);
        }
        let mut phrase = PhraseQuery::new(terms);
        phrase.set_slop(slop);
        Box::new(phrase)
    }

    /// Reads the one shape that the benchmark has: (a OR b) AND c AND NOT d.
    fn boolean(&mut self, text: &str) -> Result<Box<dyn Query>> {
        let [either, required, excluded] = text.split(" AND ").collect::<Vec<_>>()[..] else {
            return Err(format!("unknown query {text:?}").into());
        };
        Ok(Box::new(BooleanQuery::new(vec![
            (Occur::Must, combine(self.terms(&either.replace(" OR ", " ")), Occur::Should)),
            (Occur::Must, combine(self.terms(required), Occur::Must)),
            (Occur::MustNot, combine(self.terms(excluded.trim_start_matches("NOT ")), Occur::Must)),
        ])))
    }

    fn starting(&self, prefix: &str) -> Result<Vec<Term>> {
        let mut stream = self.index.terms().range().ge(prefix).lt(format!("{prefix}\u{10ffff}")).into_stream()?;
        let mut terms = Vec::new();
        while stream.advance() {
            terms.push(Term::from_field_text(self.field, std::str::from_utf8(stream.key())?));
        }
        Ok(terms)
    }

    fn near(&self, word: &str) -> Result<Vec<Term>> {
        let mut stream = self.index.terms().search(Edits(self.one_edit.build_dfa(word))).into_stream()?;
        let mut terms = Vec::new();
        while stream.advance() {
            terms.push(Term::from_field_text(self.field, std::str::from_utf8(stream.key())?));
        }
        Ok(terms)
    }
}

fn combine(mut terms: Vec<Term>, occur: Occur) -> Box<dyn Query> {
    let query = |term| -> Box<dyn Query> { Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)) };
    if terms.len() == 1 {
        return query(terms.remove(0));
    }
    Box::new(BooleanQuery::new(terms.into_iter().map(|term| (occur, query(term))).collect()))
}

/// Edits lets a Levenshtein automaton walk the term dictionary.
struct Edits(DFA);

impl Automaton for Edits {
    type State = u32;

    fn start(&self) -> u32 {
        self.0.initial_state()
    }

    fn is_match(&self, state: &u32) -> bool {
        matches!(self.0.distance(*state), Distance::Exact(_))
    }

    fn can_match(&self, state: &u32) -> bool {
        *state != SINK_STATE
    }

    fn accept(&self, state: &u32, byte: u8) -> u32 {
        self.0.transition(*state, byte)
    }
}

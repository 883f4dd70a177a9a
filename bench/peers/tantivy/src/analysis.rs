//! The analyzer for each language, with no stop words.

use tantivy::tokenizer::{
    Language, LowerCaser, SimpleTokenizer, Stemmer, TextAnalyzer, Token, TokenStream, Tokenizer,
};

pub fn analyzer(lang: &str) -> TextAnalyzer {
    let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
    match lang {
        "en" => words.filter(Stemmer::new(Language::English)).build(),
        "de" => words.filter(Stemmer::new(Language::German)).build(),
        "ru" => words.filter(Stemmer::new(Language::Russian)).build(),
        "zh" => TextAnalyzer::from(Pairs::default()),
        _ => words.build(),
    }
}

/// Pairs cuts runs of letters into overlapping pairs, as salient and Lucene do with Chinese.
/// tantivy's own n-grams all have position 0, so they cannot serve for phrases.
#[derive(Clone, Default)]
struct Pairs {
    token: Token,
}

struct PairStream<'a> {
    text: &'a str,
    chars: std::iter::Peekable<std::str::CharIndices<'a>>,
    in_run: bool,
    token: &'a mut Token,
}

impl Tokenizer for Pairs {
    type TokenStream<'a> = PairStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> PairStream<'a> {
        self.token.reset();
        PairStream { text, chars: text.char_indices().peekable(), in_run: false, token: &mut self.token }
    }
}

impl TokenStream for PairStream<'_> {
    fn advance(&mut self) -> bool {
        while let Some((start, first)) = self.chars.next() {
            let second = self.chars.peek().map(|&(_, c)| c).filter(|c| c.is_alphanumeric());
            let ends_run = self.in_run && second.is_none();
            self.in_run = first.is_alphanumeric() && second.is_some();
            if !first.is_alphanumeric() || ends_run {
                continue;
            }
            let end = start + first.len_utf8() + second.map_or(0, char::len_utf8);
            self.token.text.clear();
            self.token.text.push_str(&self.text[start..end]);
            self.token.position = self.token.position.wrapping_add(1);
            (self.token.offset_from, self.token.offset_to) = (start, end);
            return true;
        }
        false
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

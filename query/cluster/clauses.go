package cluster

import (
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/syntax"
)

// maxSpellings bounds the ways that one phrase may be stored.
const maxSpellings = 64

func scripted(q object, source string, params object) object {
	return object{"script_score": object{"query": q, "script": object{"source": source, "params": params}}}
}

// clause returns a query for the documents with a clause. If it is to score,
// its score is the clause's count.
func (c *Corpus) clause(clause *syntax.Clause, scores bool) (object, error) {
	prefix := ""
	if clause.Title {
		prefix = "title_"
	}
	terms, words := prefix+"terms", prefix+"words"
	if clause.Key != "" {
		return term(terms, token(clause.Key)), nil
	}
	first := clause.Phrases[0]
	if slices.ContainsFunc(first, func(w syntax.Word) bool { return w.Symbols != analysis.Symbols{} }) {
		return nil, c.Unserved("a word with a symbol, as in " + clause.Text)
	}
	switch w := first[0]; {
	case len(first) == 1 && w.Match == syntax.Inflected && c.analyzer.Kind(w.Text) != analysis.Character:
		return dropped(w.Text, terms, words), nil
	case len(first) == 1 && w.Match == syntax.Wildcard && !scores && isPrefix(w.Text):
		start := strings.TrimRight(w.Text, "*")
		return anyOf(object{"prefix": object{words: start}}, object{"prefix": object{words: parted + start}}), nil
	case clause.Near >= 0:
		return nil, c.Unserved("words near each other, as in " + clause.Text)
	}
	var queries []object
	for _, phrase := range clause.Phrases {
		tokens, err := c.tokensOf(phrase, clause.Text)
		if err != nil {
			return nil, err
		}
		queries = append(queries, matchPhrases(words, tokens)...)
		for _, reading := range c.brokenReadings(clause, phrase, tokens) {
			queries = append(queries, matchPhrases(prefix+"broken", reading)...)
		}
	}
	return anyOf(queries...), nil
}

// A tokenPhrase has, for each position in a phrase, the tokens that may stand there.
type tokenPhrase [][]string

// tokensOf returns the tokens of a phrase that is part of the given text.
func (c *Corpus) tokensOf(phrase []syntax.Word, text string) (tokenPhrase, error) {
	tokens, spellings := make(tokenPhrase, len(phrase)), 1
	for i, w := range phrase {
		switch w.Match {
		case syntax.Exact, syntax.Inflected:
		case syntax.Fuzzy:
			return nil, c.Unserved("a fuzzy word, as in " + text)
		case syntax.Wildcard, syntax.AnyWord:
			return nil, c.Unserved("a wildcard, as in " + text +
				" (only one such as tax* works, in `Settings.Matching`, in a count or after -)")
		case syntax.Regexp:
			return nil, c.Unserved("a regular expression, as in " + text)
		}
		tokens[i] = []string{token(w.Text)}
		if !w.Tight && c.analyzer.Kind(w.Text) == analysis.Character {
			tokens[i] = append(tokens[i], parted+tokens[i][0])
		}
		spellings *= len(tokens[i])
		if spellings > maxSpellings {
			return nil, c.Unserved("a phrase of so many parts as " + text)
		}
	}
	return tokens, nil
}

// brokenReadings returns the phrase with one or more pairs of its words as one
// word that a hyphen broke at the end of a line.
func (c *Corpus) brokenReadings(clause *syntax.Clause, phrase []syntax.Word, tokens tokenPhrase) []tokenPhrase {
	const enough = 8 // after so many, only one pair at a time is tried
	mayBeHalf := func(w syntax.Word) bool { return !w.Tight && c.analyzer.Kind(w.Text) != analysis.Character }
	readings := []tokenPhrase{tokens}
	// Working from the end leaves the earlier words of each reading where they were.
	for i := len(phrase) - 2; i >= 0; i-- {
		if !mayBeHalf(phrase[i]) || !mayBeHalf(phrase[i+1]) {
			continue
		}
		// The clause to-day has the phrase "today" too, which already counts a broken one.
		isWhole := func(w syntax.Word) bool { return w.Text == phrase[i].Text+phrase[i+1].Text }
		if len(clause.Phrases) > 1 && slices.ContainsFunc(slices.Concat(clause.Phrases...), isWhole) {
			continue
		}
		joined := tokenPhrase{{brokenToken(phrase[i].Text, phrase[i+1].Text)}}
		for j, reading := range readings {
			free := reading[i+1][0] == tokens[i+1][0] // not already half of a word
			if free && (j == 0 || len(readings) < enough) {
				readings = append(readings, slices.Concat(reading[:i], joined, reading[i+2:]))
			}
		}
	}
	return readings[1:]
}

// matchPhrases returns a query that counts each spelling of a phrase in a field.
func matchPhrases(field string, tokens tokenPhrase) (queries []object) {
	spellings := []string{""}
	for _, ways := range tokens {
		var longer []string
		for _, start := range spellings {
			for _, way := range ways {
				longer = append(longer, start+" "+way)
			}
		}
		spellings = longer
	}
	boost := 1 / float64(len(tokens)) // a scripted similarity adds the count once for each word
	for _, s := range spellings {
		queries = append(queries, object{"match_phrase": object{field: object{"query": s, "boost": boost}}})
	}
	return queries
}

// isPrefix reports whether a wildcard only fixes the start of a word, and so
// fits it alike with or without a final 's.
func isPrefix(wildcard string) bool {
	start := strings.TrimRight(wildcard, "*")
	return token(start) == start && !strings.ContainsAny(start, "*?'")
}

// dropped counts a word that is no term.
func dropped(word, terms, words string) object {
	t := token(segment.TrimPossessive(word))
	if segment.TrimPossessive(word) != word {
		return term(terms, possessive+t)
	}
	return anyOf(term(terms, bare+t), object{"bool": object{"must": term(words, t), "must_not": term(terms, possessive+t)}})
}

// matches returns a query for the documents that meet a node's condition.
func (c *Corpus) matches(q *syntax.Query, node *syntax.Node) (object, error) {
	if node.Nodes == nil && node != &q.Root {
		return c.clause(&q.Clauses[node.Clause], false)
	}
	var parts [3][]object
	for i := range node.Nodes {
		part, err := c.matches(q, &node.Nodes[i])
		if err != nil {
			return nil, err
		}
		parts[node.Nodes[i].Occur] = append(parts[node.Nodes[i].Occur], part)
	}
	filter := parts[syntax.Must]
	switch {
	case filter == nil && parts[syntax.Should] == nil && parts[syntax.MustNot] != nil:
		filter = []object{isDocument()}
	case filter == nil:
		filter = []object{anyOf(parts[syntax.Should]...)}
	}
	if parts[syntax.MustNot] != nil {
		filter = append(filter, not(anyOf(parts[syntax.MustNot]...)))
	}
	return allOf(filter...), nil
}

// loose reports whether a query finds just the documents that it scores.
func loose(q *syntax.Query) bool {
	return !slices.ContainsFunc(q.Root.Nodes,
		func(n syntax.Node) bool { return n.Occur != syntax.Should || n.Nodes != nil })
}

// impact returns weight.Scheme.Impact of the count c, in the cluster's script
// language. Numbers go in as parameters, since each new source is compiled, and
// the cluster limits how often it will do that. The script only picks the best
// documents: their scores come from the scheme itself.
func impact(s *scheme) string {
	if s.BM25 {
		return "c / (c + params.k1 * (1 - params.b + params.b * doc['length'].value / params.mean))"
	}
	tf := map[weight.TF]string{
		weight.Count:  "c",
		weight.Share:  "c / Math.max(doc['length'].value, 1)",
		weight.Log:    "(1 + Math.log(c) * params.log)",
		weight.Binary: "1.0",
	}[s.TFKind]
	if s.Norm == weight.NoNorm {
		return tf
	}
	norm := [...]string{forSearch: "doc['norm'].value", forSimilar: "doc['similar_norm'].value"}[s.use]
	return "(" + norm + " == 0 ? 0.0 : " + tf + " / " + norm + ")"
}

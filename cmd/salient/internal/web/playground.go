package web

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// maxPlayCharacters is the longest text in the playground.
const maxPlayCharacters = 2000

// A lesson is three texts as bags of words.
type lesson struct {
	Texts   [][]piece    `json:"texts"`
	Terms   []lessonTerm `json:"terms"`
	Cosines [][]float64  `json:"cosines"`
	Remarks []string     `json:"remarks"`
}

type lessonTerm struct {
	Term    string     `json:"term"`
	DF      int        `json:"df"`
	IDF     float64    `json:"idf"`
	Counts  [3]int     `json:"counts"`
	Weights [3]float64 `json:"weights"`
}

func playground(ctx context.Context, p params, out *reply) error {
	f := newFlags()
	texts := []*string{f.String("d1", "", ""), f.String("d2", "", ""), f.String("d3", "", "")}
	stop, mode := f.String("stop", "", ""), f.String("mode", "counts", "")
	if _, err := p.set(f); err != nil {
		return err
	}
	tooLong := func(s *string) bool { return utf8.RuneCountInString(*s) > maxPlayCharacters }
	if slices.ContainsFunc(append(texts, stop), tooLong) {
		return ask.Usagef("a text is over the %s characters that the playground takes; "+
			"shorten it, or give salient serve your files", wording.Thousands(maxPlayCharacters))
	}
	settings := query.Settings{
		Analysis: playAnalysis(*stop),
		Weights:  weight.Options{TF: weight.Count, IDF: weight.Plain},
	}
	if *mode == "counts" {
		settings.Weights.IDF = weight.NoIDF
	} else if *mode != "tfidf" {
		return ask.Usagef("mode cannot be %q; use counts or tfidf", *mode)
	}
	docs := make([]corpus.Document, len(texts))
	for i, text := range texts {
		docs[i] = corpus.Document{ID: textName(i), Text: strings.ToValidUTF8(*text, "\uFFFD")}
	}
	l, err := teach(ctx, docs, settings)
	if err != nil {
		return err
	}
	return out.writeJSON(l)
}

// playAnalysis finds words by the engine's own rule, in any script, and neither
// stems them nor takes off their accents.
func playAnalysis(stop string) analysis.Options {
	stopWords := analysis.ParseList(strings.Join(strings.Fields(stop), "\n"))
	// A list with no accent in it would drop accented words too, and te (you)
	// would take té (tea) with it. This entry has one, and can match no word.
	stopWords = append(stopWords, "é+é")
	return analysis.Options{Lang: analysis.None, Accents: analysis.Keep, Stem: analysis.NoStem, StopWords: stopWords}
}

func teach(ctx context.Context, docs []corpus.Document, s query.Settings) (*lesson, error) {
	ix, _, err := index.Build(ctx, index.Change{Put: slices.Values(docs), Analysis: &s.Analysis, Weights: &s.Weights})
	if err != nil {
		return nil, err
	}
	c, err := query.New(ctx, ix, s)
	if err != nil {
		return nil, err
	}
	l := &lesson{Terms: []lessonTerm{}}
	for _, d := range docs {
		m, err := first(c.Marked(ctx, query.MarkedOptions{Docs: []string{d.ID}}))
		if err != nil {
			return nil, err
		}
		var marks []mark
		for _, w := range m.Words {
			span := query.Span{Start: m.Start + w.Start, End: m.Start + w.End}
			marks = append(marks, mark{span, func(p *piece) { p.Term, p.Dropped = w.Term, w.Fate != query.Kept }})
		}
		l.Texts = append(l.Texts, cutPieces(d.Text, query.Span{End: len(d.Text)}, marks))
	}
	if err := l.addTerms(ctx, c); err != nil {
		return nil, err
	}
	cosines, err := c.Cosines(ctx, nil)
	if err != nil {
		return nil, err
	}
	l.Cosines = cosines.Scores
	l.Remarks = l.remarks()
	return l, nil
}

func (l *lesson) addTerms(ctx context.Context, c *query.Corpus) error {
	matrix, err := c.Matrix(ctx, nil)
	if err != nil {
		return err
	}
	for _, column := range matrix.Columns {
		l.Terms = append(l.Terms, lessonTerm{Term: column.Term, DF: column.DF, IDF: column.IDF})
	}
	rows, err := matrix.Collect()
	for doc, row := range rows {
		for _, cell := range row.Cells {
			term := &l.Terms[cell.Column]
			term.Counts[doc], term.Weights[doc] = cell.Count, cell.Weight
		}
	}
	return err
}

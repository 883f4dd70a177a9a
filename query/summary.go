package query

import (
	"context"

	"github.com/salient-search/salient/query/internal/summary"
	"github.com/salient-search/salient/query/internal/vectors"
)

// SummaryOptions say which summaries to make.
type SummaryOptions struct {
	// Docs names the documents to report on, as in TermsOptions.
	Docs []string
	// Limit is how many sentences of each, or 0 for all that add something.
	Limit int
}

func (o SummaryOptions) check() error { return notNegative("`SummaryOptions.Limit`", o.Limit) }

// A Sentence is one of a summary: its exact Text, its Score, the id of its Source
// document, and its Place in that document's file.
type Sentence = summary.Sentence

// A DocSummary has a document's most telling sentences, in reading order.
type DocSummary struct {
	Ref
	Sentences []Sentence
	// Cut says whether the limit left out any that would add something.
	Cut bool

	empty bool
}

// Why explains an empty summary.
func (d *DocSummary) Why() string { return whyNoTerms(d.ID, d.empty) }

// Summary picks each document's most telling sentences. A sentence is worth the
// weights of its distinct terms, over the square root of their number, with the
// changes that Formula states. Once one is chosen its terms weigh nothing, so
// that the next adds something.
func (c *Corpus) Summary(ctx context.Context, o SummaryOptions) (*Rows[DocSummary], error) {
	return answer(ctx, c, o, func() (*Rows[DocSummary], error) {
		w, units, err := c.listed(ctx, o.Docs)
		if err != nil {
			return nil, err
		}
		all := vectors.Stream(ctx, w.Stats, units, func(k *vectors.Counter, writer *summary.Writer, unit int) DocSummary {
			s := writer.Write(k, w, unit, o.Limit)
			return DocSummary{Ref: refTo(c.kept, unit), Sentences: s.Sentences, Cut: s.Cut, empty: s.Empty}
		})
		return &Rows[DocSummary]{All: all, Formula: summary.Formula(c.formula(w.Scheme)), Notes: notesOn(w)}, nil
	})
}

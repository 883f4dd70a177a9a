package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// TermsOptions say which terms to list.
type TermsOptions struct {
	// Docs names the documents to report on, or is empty for all. A name is an
	// id, a file name with or without its extension, or a glob.
	Docs []string
	// Limit is how many terms, or 0 for all.
	Limit int
}

func (o TermsOptions) check() error { return notNegative("`TermsOptions.Limit`", o.Limit) }

// A Term is a term of one document, as that document writes it, with its Count and
// DF, and the arithmetic of its weight: Score is TF × IDF / the document's Norm.
type Term = vectors.Term

// DocTerms are a document's most distinctive terms, best first.
type DocTerms struct {
	Ref
	Terms []Term
	// Distinct is how many terms weigh anything, and so would be listed with no limit.
	Distinct int
	// Length counts all its terms, repeats too.
	Length int
	Norm   float64
}

// Why explains an empty list of terms.
func (d *DocTerms) Why() string { return whyNoTerms(d.ID, d.Length == 0) }

func whyNoTerms(id string, empty bool) string {
	if empty {
		return id + " has no terms: it is empty, or all its words are dropped"
	}
	return "no term of " + id + " weighs anything: each is in too many documents, or is pruned; " +
		"`Settings.Weights.IDF` smooth lists words that all documents share"
}

// Terms lists each document's most distinctive terms. Terms that weigh nothing
// are left out.
func (c *Corpus) Terms(ctx context.Context, o TermsOptions) (*Rows[DocTerms], error) {
	return answer(ctx, c, o, func() (*Rows[DocTerms], error) {
		w, units, err := c.listed(ctx, o.Docs)
		if err != nil {
			return nil, err
		}
		rows := &Rows[DocTerms]{Formula: c.formula(w.Scheme), Notes: notesOn(w)}
		if w.Stats.N == 2 && w.Scheme.IDFKind == weight.Plain {
			rows.Notes = append(rows.Notes, "with two documents, the words that both use weigh nothing; "+
				"salient compare weighs how much more each uses them")
		}
		rows.All = vectors.Stream(ctx, w.Stats, units, func(k *vectors.Counter, l *vectors.Lister, unit int) DocTerms {
			return c.docTerms(unit, l.List(k, w, unit, o.Limit, math.Inf(-1)))
		})
		return rows, nil
	})
}

func (c *Corpus) docTerms(unit int, d vectors.Distinctive) DocTerms {
	return DocTerms{Ref: refTo(c.kept, unit), Terms: d.Terms, Distinct: d.Distinct, Length: d.Length, Norm: d.Norm}
}

// shortDocument is the length below which one chance word outweighs all that
// longer documents have to say.
const shortDocument = 20

// Overall ranks all pairs of a document and a term together. Each row has one
// term. Documents of under 20 terms are left out, unless all are that short.
func (c *Corpus) Overall(ctx context.Context, o TermsOptions) (*Ranking[DocTerms], error) {
	var w *vectors.Weights
	var units []int
	result, err := answer(ctx, c, o, func() (result *Ranking[DocTerms], err error) {
		w, units, err = c.listed(ctx, o.Docs)
		if err != nil {
			return nil, err
		}
		result = &Ranking[DocTerms]{Formula: c.formula(w.Scheme), Notes: notesOn(w)}
		lengthOf, err := w.Stats.Lengths(ctx)
		if err != nil {
			return nil, err
		}
		long := slices.DeleteFunc(slices.Clone(units), func(unit int) bool { return lengthOf(unit).All < shortDocument })
		if short := len(units) - len(long); short > 0 && len(long) > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s of under %d terms",
				wording.Plural(short, "document"), shortDocument))
			units = long
		}
		return result, nil
	})
	if err != nil {
		return nil, err
	}
	result.Rows, result.Total, err = c.topPairs(ctx, w, units, o.Limit)
	return result, err
}

func (c *Corpus) topPairs(
	ctx context.Context, w *vectors.Weights, units []int, limit int,
) (top []DocTerms, total int, err error) {
	order := func(a, b DocTerms) int {
		x, y := a.Terms[0], b.Terms[0]
		return cmp.Or(cmp.Compare(y.Score, x.Score), a.unit-b.unit, vectors.CompareTerms(x, y))
	}
	var threshold atomic.Pointer[float64] // spares labelling the terms that cannot make the list
	threshold.Store(new(math.Inf(-1)))
	docs := vectors.Stream(ctx, w.Stats, units, func(k *vectors.Counter, l *vectors.Lister, unit int) DocTerms {
		return c.docTerms(unit, l.List(k, w, unit, limit, *threshold.Load()))
	})
	for d, err := range docs {
		if err != nil {
			return nil, 0, err
		}
		total += d.Distinct
		for term := range slices.Chunk(d.Terms, 1) {
			d.Terms = term
			top = append(top, d)
		}
		if limit > 0 && len(top)/2 >= limit {
			top = topk.Select(top, limit, order)
			threshold.Store(new(top[limit-1].Terms[0].Score))
		}
	}
	return topk.Select(top, limit, order), total, nil
}

// LabelParts returns the words in a term's label. That is usually one: the term as it
// is most often written. But where a stem merges different words, the label names each
// that has a tenth or more of a count beside it, as in international/internal.
func LabelParts(label string) []string {
	if strings.Contains(label, "://") || strings.HasPrefix(label, "www.") { // an address is one word
		return []string{label}
	}
	return strings.Split(label, vectors.LabelSeparator)
}

package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/syntax"
)

// meeting returns the documents that meet a condition, and its notes.
func (c *Corpus) meeting(text string) (bitset, []string, error) {
	cond, err := ParseCondition(text)
	if err != nil {
		return nil, nil, err
	}
	f, err := c.field(cond.Field)
	if err != nil {
		return nil, nil, err
	}
	cond.Field = f.name
	meets, notes, err := cond.Test(c.eachValue(f))
	if err != nil {
		return nil, nil, err
	}
	docs := newBitset(c.ix.Len())
	for doc, class := range c.classify(f, func(value string) int32 { return int32(kernel.One(meets(value))) }) {
		docs[doc/64] |= uint64(class) << (doc % 64)
	}
	return docs, notes, nil
}

// matching returns the documents of the index that a query finds, and notes on
// the words that it ignored.
func (c *Corpus) matching(ctx context.Context, text string) (docs bitset, notes []string, err error) {
	err = c.bare().withPlan(ctx, text, syntax.Options{}, func(p *plan) error {
		p.weigh(weight.BM25) // finds which words are unknown
		docs, notes = p.hits(), p.remarks()
		return nil
	})
	return docs, notes, err
}

// explainNone says why no document meets a condition.
func (c *Corpus) explainNone(text string) string {
	cond, _ := ParseCondition(text)
	f, _ := c.field(cond.Field)
	values, _ := c.values(f, nil)
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Value
	}
	hint := didYouMean(cond.Values[0], names)
	if value := cond.Values[0]; cond.Op == "=" && strings.IndexAny(value, "<>") == 0 {
		hint = fmt.Sprintf(" (did you mean %s%c=%s?)", cond.Field, value[0], value[1:])
	}
	slices.SortFunc(names, corpus.Compare)
	if len(names) > 12 {
		names = slices.Concat(names[:6], []string{"…"}, names[len(names)-5:])
	}
	return "no document has " + text + hint + "; the values of " + f.name + " are " + strings.Join(names, ", ")
}

// applyFilter keeps the documents that Where and Matching choose. If there are
// none, the first note says why.
func (c *Corpus) applyFilter(ctx context.Context) error {
	var whyNone []string
	keep := func(docs bitset, notes []string) (none bool) {
		if c.notes = append(c.notes, notes...); c.filter == nil {
			c.filter = docs
		}
		c.filter.intersect(docs)
		return docs.count() == 0
	}
	for _, cond := range c.settings.Where {
		docs, notes, err := c.meeting(cond)
		if err != nil {
			return err
		} else if keep(docs, notes) {
			whyNone = append(whyNone, c.explainNone(cond))
		}
	}
	if text := c.settings.Matching; text != "" {
		docs, notes, err := c.matching(ctx, text)
		if err != nil {
			return err
		} else if keep(docs, notes) {
			whyNone = append(whyNone, fmt.Sprintf("no document matches %q", text))
		}
	}
	if whyNone == nil && c.filter != nil && c.filter.count() == 0 {
		whyNone = []string{"no document meets all of the conditions together"}
	}
	c.notes = distinct(append(whyNone, c.notes...))
	return nil
}

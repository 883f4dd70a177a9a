package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/reuse"
)

// The default and the least ReuseOptions.MinWords. Shorter passages are shared by chance.
const (
	DefaultMinWords = 20
	LeastMinWords   = 5
)

// ReuseOptions say which shared passages to list.
type ReuseOptions struct {
	// Docs, if not empty, keeps the passages that these documents share with any
	// other. The names are as in TermsOptions. To is a text to ask that of instead.
	Docs []string
	To   *OutsideText
	// Across, if not empty, keeps the pairs of documents that differ in this field.
	Across string
	// MinWords is the length of the shortest passage, or 0 for the default.
	MinWords int
	// Limit is how many groups, or 0 for all.
	Limit int
	// Differences asks for the words in which each two quotations differ.
	Differences bool
}

func (o ReuseOptions) check() error {
	if o.MinWords != 0 && o.MinWords < LeastMinWords {
		return fmt.Errorf("`ReuseOptions.MinWords` is %d; give %d or more, since texts share shorter runs by chance",
			o.MinWords, LeastMinWords)
	}
	if o.To != nil && (len(o.Docs) > 0 || o.Across != "") {
		return errors.New("an outside text is compared with every document; leave out `ReuseOptions.Docs` and " +
			"`ReuseOptions.Across`, or choose documents with `Settings.Where`")
	}
	return notNegative("`ReuseOptions.Limit`", o.Limit)
}

// Reuse is the passages that documents share, group by group, the group with the
// most copied words first.
type Reuse struct {
	Rows[Passage]
	// Groups counts all the groups, and Listed those within the limit.
	Groups, Listed int
	// Method says how they were found, in sentences that a paper can quote.
	Method string
	// Dated says whether the order of Later and Earlier comes from a year or a date.
	Dated bool

	found *alignments
}

// A Passage is a stretch of text that two documents share.
type Passage struct {
	// Group is the same, from 1, for all the copies of one passage.
	Group int
	// Later and Earlier go by the field "date" or "year". If those do not tell,
	// Later is in the document that was asked about, or else the later in the corpus.
	Later, Earlier Quotation
	// Words is the length of the longer of the two, and Score the share of those
	// words that did not have to be changed, added or dropped.
	Words int
	Score float64
}

// A Quotation is one side of a Passage.
type Quotation struct {
	// Ref is the document or its group, and Source the document itself. For an
	// outside text they have only an ID.
	Ref
	Source Ref
	// Place is where Text starts in Source's file, and End the offset after it.
	Place corpus.Place
	End   int
	Text  string
	// Differences has the bytes of Text that the other side lacks, if they were asked for.
	Differences []Span
}

// Reuse finds the passages that documents share, through changed, added and
// dropped words. Each copy of a passage is listed once, beside the earlier text
// that it follows best. Words are normalised, but none is dropped or stemmed.
func (c *Corpus) Reuse(ctx context.Context, o ReuseOptions) (*Reuse, error) {
	o.MinWords = cmp.Or(o.MinWords, DefaultMinWords)
	found, err := answer(ctx, c, o, func() (*alignments, error) { return c.align(ctx, o) })
	if err != nil {
		return nil, err
	}
	r := &Reuse{Groups: len(found.Groups), Dated: found.dated, Method: found.method(o), found: found}
	r.Listed = min(cmp.Or(o.Limit, r.Groups), r.Groups)
	r.Formula = "1 - edits/words, where an edit changes, adds or drops one word"
	r.Notes = found.allNotes(o)
	r.All = func(yield func(Passage, error) bool) {
		for batch := range passageBatches(found.Groups[:r.Listed]) {
			rows, err := c.quoteAll(ctx, found, batch, o.Differences)
			if err != nil {
				yield(Passage{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
	return r, nil
}

// alignments are the passages that were found among some texts.
type alignments struct {
	*reuseTexts
	*reuse.Found
	question string // the options that they depend on
}

// align finds the passages. It keeps the latest, since a page asks the same
// question for its table and for its chart.
func (c *Corpus) align(ctx context.Context, o ReuseOptions) (*alignments, error) {
	latest, _ := remember(c, func() (*atomic.Pointer[alignments], error) { return new(atomic.Pointer[alignments]), nil })
	question := fmt.Sprintf("%q %q %d", o.Docs, o.Across, o.MinWords)
	if a := latest.Load(); a != nil && a.question == question && o.To == nil {
		return a, nil
	}
	texts, err := c.reuseTexts(ctx, o)
	if err != nil {
		return nil, err
	}
	found, err := reuse.Find(ctx, texts.corpus(), o.MinWords)
	if err != nil {
		return nil, err
	}
	a := &alignments{texts, found, question}
	if o.To == nil {
		latest.Store(a)
	}
	return a, nil
}

// A groupedPassage is a passage with the number of its group.
type groupedPassage struct {
	reuse.Passage
	group int
}

// passageBatches yields the groups' passages, about as many at a time as are worth
// sharing out among the cores. Each batch overwrites the last.
func passageBatches(groups [][]reuse.Passage) iter.Seq[[]groupedPassage] {
	const batchWords = 1 << 16
	return func(yield func([]groupedPassage) bool) {
		var batch []groupedPassage
		words := 0
		for g, group := range groups {
			for _, p := range group {
				batch = append(batch, groupedPassage{p, g + 1})
				words += p.Words()
				if words < batchWords {
					continue
				}
				if !yield(batch) {
					return
				}
				batch, words = batch[:0], 0
			}
		}
		yield(batch)
	}
}

// quoteAll spells out some passages.
func (c *Corpus) quoteAll(
	ctx context.Context, found *alignments, batch []groupedPassage, differences bool,
) ([]Passage, error) {
	rows := make([]Passage, len(batch))
	err := c.ix.Guard(func() error {
		quoters := make([]struct{ later, earlier reuse.Quoter }, parallel.Workers())
		return parallel.Each(ctx, len(quoters), len(batch), func(worker, i int) {
			p, q, row := batch[i], &quoters[worker], &rows[i]
			*row = Passage{Group: p.group, Words: p.Words(), Score: float64(p.Common()) / float64(p.Words())}
			later, earlier := found.inOrder(p.Passage)
			row.Later, row.Earlier = found.quote(&q.later, later), found.quote(&q.earlier, earlier)
			if differences && p.Edits > 0 { // only cancelling makes it fail, and Each reports that
				row.Later.Differences, row.Earlier.Differences, _ = reuse.Differences(ctx, &q.later, &q.earlier)
			}
		})
	})
	return rows, err
}

// A Borrowing is all that one document or group takes from another. With Across,
// it is all that the documents with one value take from those with another.
type Borrowing struct {
	// Later and Earlier are places in a list of names.
	Later, Earlier int
	// Words is how many words of its Passages are unchanged.
	Passages, Words int
}

// Borrowings adds up the listed passages by who borrows from whom, the most words
// first. The names are in order of time.
func (r *Reuse) Borrowings() (borrowings []Borrowing, names []string) {
	places := map[[2]int]int{}
	for _, group := range r.found.Groups[:r.Listed] {
		for _, p := range group {
			later, earlier := r.found.inOrder(p)
			pair := [2]int{r.found.texts[later.Text].party, r.found.texts[earlier.Text].party}
			i, ok := places[pair]
			if !ok {
				i = len(borrowings)
				places[pair] = i
				borrowings = append(borrowings, Borrowing{Later: pair[0], Earlier: pair[1]})
			}
			borrowings[i].Passages++
			borrowings[i].Words += p.Common()
		}
	}
	slices.SortStableFunc(borrowings, func(a, b Borrowing) int { return b.Words - a.Words })
	return borrowings, slices.Clone(r.found.parties)
}

func (a *alignments) method(o ReuseOptions) string {
	method := fmt.Sprintf("Passages of %d words or more were found by local alignment of words, starting from runs of "+
		"four words that two documents share. A pair of equal words scored 2, a changed word -1, and an added or dropped "+
		"word -2. Alignments up to 100 words apart were joined. Each passage was paired with the earlier text that it "+
		"follows best. Its score is 1 less the number of edits over the number of words on its longer side.", o.MinWords)
	if a.Sampled < 1 {
		method += fmt.Sprintf(" A sample of %.0f%% of the runs was tried.", 100*a.Sampled)
	}
	if o.Across != "" {
		method += " Only documents that differ in " + o.Across + " were paired."
	}
	return method
}

func (a *alignments) allNotes(o ReuseOptions) []string {
	notes := slices.Clone(a.notes)
	switch {
	case len(a.parties) < 2 && o.Across != "":
		return append(notes, "no two documents differ in "+o.Across)
	case len(a.parties) < 2:
		return append(notes, "there are no two documents to compare; "+addOrSplit)
	case len(a.Groups) == 0:
		notes = append(notes, fmt.Sprintf("found no shared passage of %d words or more; "+
			"a lower `ReuseOptions.MinWords` finds shorter ones", o.MinWords))
	case !a.dated:
		notes = append(notes, "no document has a year or a date, so a pair's order does not say which is the source")
	case a.undated > 0:
		notes = append(notes, "took the "+wording.Plural(a.undated, "document")+" with no year or date to be the latest")
	}
	if a.Sampled < 1 {
		notes = append(notes, fmt.Sprintf("to save memory, only %.0f%% of the runs of words were tried, "+
			"which misses a few short passages; "+
			"`ReuseOptions.Docs` or `Settings.Where` makes the search closer", 100*a.Sampled))
	}
	return notes
}

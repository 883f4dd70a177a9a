package topics

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/topics/lda"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A vocabulary is the terms that are modelled. Each has a column, the commonest first.
type vocabulary struct {
	terms   []uint32      // by column
	columns vectors.Slots // of those terms

	minPieces int      // how many pieces had to hold a term
	names     []uint32 // the terms that were left out as names, the commonest first
}

// choose picks the terms to model.
func (m *Model) choose(ctx context.Context, rows []lda.Row) error {
	st := m.stats
	held, counted := make([]int, st.Size()), 0 // by how many pieces
	for _, row := range rows {
		for _, term := range row.Columns {
			held[term]++
		}
		if len(row.Columns) > 0 {
			counted++
		}
	}
	m.minPieces = 1
	if m.Options.DropRare {
		m.minPieces = min(max(counted/50, 2), 5)
	}
	terms := slices.DeleteFunc(st.Terms(), func(term uint32) bool {
		return held[term] < m.minPieces || m.Options.DropDigits && strings.ContainsFunc(st.Key(term), unicode.IsDigit)
	})
	// Terms' own numbers would not do for ties: they depend on how the index was built.
	slices.SortFunc(terms, func(a, b uint32) int { return cmp.Or(held[b]-held[a], st.Compare(a, b)) })
	if m.Options.DropNames {
		isName, err := findNames(ctx, st)
		if err != nil {
			return err
		}
		for _, term := range terms {
			if isName[term] {
				m.names = append(m.names, term)
			}
		}
		terms = slices.DeleteFunc(terms, func(term uint32) bool { return isName[term] })
	}
	m.terms = terms
	m.columns.Fill(st, terms)
	return nil
}

func (v *vocabulary) termsAt(columns []uint32) []uint32 {
	terms := make([]uint32, len(columns))
	for i, column := range columns {
		terms[i] = v.terms[column]
	}
	return terms
}

// renumber turns a row of terms into one of columns, in place, without the terms that have none.
func (v *vocabulary) renumber(row lda.Row) lda.Row {
	out := lda.Row{Columns: row.Columns[:0], Values: row.Values[:0]}
	for i, term := range row.Columns {
		if slot := v.columns[term]; slot > 0 {
			out.Columns = append(out.Columns, slot-1)
			out.Values = append(out.Values, row.Values[i])
		}
	}
	return out
}

// A nameTally counts each term's occurrences, and those that start with a capital.
type nameTally struct {
	all, capitals []int
	forms         []uint32
}

// findNames tells, by term, which start with a capital nine times in ten. It finds
// none if they would be over a quarter of the text, as in German or in telegrams,
// since capitals then mark something else.
func findNames(ctx context.Context, st *vectors.Stats) ([]bool, error) {
	ix := st.Scope.Index()
	var capitalForms []func() []bool
	for _, seg := range ix.Segments() {
		capitalForms = append(capitalForms, sync.OnceValue(func() []bool { return capitalsOf(seg) }))
	}
	docs := st.Scope.Documents().Ints()
	tallies, err := vectors.Each(ctx, st, len(docs), func(k *vectors.Counter, t *nameTally, i int) {
		if t.all == nil {
			t.all, t.capitals = make([]int, st.Size()), make([]int, st.Size())
		}
		seg, local := ix.Locate(docs[i])
		start, end := ix.Segments()[seg].Span(local)
		t.forms = ix.Segments()[seg].Forms(t.forms, start, end)
		tokens, isCapital := k.Read(docs[i]), capitalForms[seg]()
		for j, term := range tokens.Terms {
			t.all[term]++
			if isCapital[t.forms[tokens.Span(j).Start-start]] {
				t.capitals[term]++
			}
		}
	})
	isName := make([]bool, st.Size())
	text, names := 0, 0
	for _, term := range st.Terms() {
		all, capitals := 0, 0
		for _, t := range tallies {
			all, capitals = all+t.all[term], capitals+t.capitals[term]
		}
		text += all
		if 10*capitals >= 9*all {
			isName[term] = true
			names += all
		}
	}
	if 4*names > text {
		clear(isName)
	}
	return isName, err
}

// capitalsOf tells which of a segment's forms start with a capital.
func capitalsOf(seg *segment.Segment) []bool {
	capitals := make([]bool, seg.FormCount())
	for form := range capitals {
		first, _ := utf8.DecodeRuneInString(seg.Form(uint32(form)))
		capitals[form] = unicode.IsUpper(first)
	}
	return capitals
}

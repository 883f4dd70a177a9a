package topics

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-search/salient/query/internal/topics/lda"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A vocabulary is the terms that are modelled. Each has a column, the commonest first.
type vocabulary struct {
	terms   []uint32      // by column
	columns vectors.Slots // of those terms

	minPieces int // how many pieces had to hold a term
}

// choose picks the terms to model.
func (m *Model) choose(rows []lda.Row) {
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
	m.terms = terms
	m.columns.Fill(st, terms)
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

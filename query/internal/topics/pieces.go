package topics

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/salient-search/salient/query/internal/topics/lda"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A piece is what the model takes as one document: a unit, or an even part of a
// long one. A whole novel has some of every topic, and so tells nothing of any.
type piece struct {
	unit int
	// stretches has one stretch of text, or more if the piece runs over members of a group.
	stretches []stretch
}

// A stretch is the positions of a document's segment from start up to end, and how many terms they hold.
type stretch struct{ doc, start, end, terms int32 }

func (p piece) length() (terms int) {
	for _, s := range p.stretches {
		terms += int(s.terms)
	}
	return terms
}

// A cutter cuts one unit after another into pieces, for one goroutine.
type cutter struct {
	piece piece
	row   lda.Row       // the piece's terms, in the order in which they first come
	slots vectors.Slots // of those terms
}

// cut calls use with each piece of a unit, and the counts of its terms. None has
// more than size terms. The counts are overwritten after the call.
func (c *cutter) cut(ctx context.Context, k *vectors.Counter, st *vectors.Stats, unit, size int, use func(piece, lda.Row)) {
	c.slots.Fill(st, nil)
	left := 0
	for _, count := range k.Count(unit).Counts {
		left += int(count)
	}
	pieces, room := 1+(left-1)/size, 0
	for doc := range st.Scope.Members(unit) {
		tokens := k.Read(doc)
		var open *stretch
		for i, term := range tokens.Terms {
			if !st.Has(term) {
				continue
			}
			if room == 0 {
				if ctx.Err() != nil {
					return
				}
				c.piece, open = piece{unit: unit}, nil
				room = left / pieces
				left, pieces = left-room, pieces-1
			}
			span := tokens.Span(i)
			if open == nil {
				c.piece.stretches = append(c.piece.stretches, stretch{doc: int32(doc), start: int32(span.Start)})
				open = &c.piece.stretches[len(c.piece.stretches)-1]
			}
			open.end = max(open.end, int32(span.End))
			open.terms++
			c.count(term)
			room--
			if room == 0 {
				c.slots.Clear(c.row.Columns)
				use(c.piece, c.row)
				c.row = lda.Row{Columns: c.row.Columns[:0], Values: c.row.Values[:0]}
			}
		}
	}
}

func (c *cutter) count(term uint32) {
	if c.slots[term] == 0 {
		c.row.Columns = append(c.row.Columns, term)
		c.row.Values = append(c.row.Values, 0)
		c.slots[term] = uint32(len(c.row.Columns))
	}
	c.row.Values[c.slots[term]-1]++
}

// A reading is all the pieces of a corpus, in order, and the counts of those
// that the model is to be fitted to. The others' rows are empty.
type reading struct {
	pieces []piece
	rows   []lda.Row
}

// read cuts every unit into pieces, and keeps the counts of about the given share of them.
func read(ctx context.Context, st *vectors.Stats, size int, share float64) (reading, error) {
	units := make([]reading, st.Scope.Len())
	_, err := vectors.Each(ctx, st, len(units), func(k *vectors.Counter, c *cutter, unit int) {
		r := &units[unit]
		c.cut(ctx, k, st, unit, size, func(p piece, counts lda.Row) {
			var kept lda.Row
			if lot(unit, len(r.pieces)) < share {
				kept = lda.Row{Columns: slices.Clone(counts.Columns), Values: slices.Clone(counts.Values)}
			}
			r.pieces, r.rows = append(r.pieces, p), append(r.rows, kept)
		})
	})
	var all reading
	for _, r := range units {
		all.pieces, all.rows = append(all.pieces, r.pieces...), append(all.rows, r.rows...)
	}
	return all, err
}

// lot returns a number from 0 up to 1 that looks random, and is always the same for one piece of one unit.
func lot(unit, piece int) float64 {
	var source rand.PCG
	source.Seed(uint64(unit), uint64(piece))
	return float64(source.Uint64()>>11) / (1 << 53)
}

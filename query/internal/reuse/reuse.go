// Package reuse finds the passages that texts share, through changed, added and
// dropped words. It works on streams of word numbers, in four steps:
//
//  1. seeds.go notes where each run of four words, a seed, first occurs.
//  2. align.go grows a seed that occurs again into a local alignment.
//  3. scan.go joins the alignments of one quotation, and keeps the best source
//     for each stretch of a text.
//  4. groups.go puts the copies of one passage together.
//
// document.go reads the words from an index, and quote.go spells passages out.
//
// A seed leads only to its first occurrence, and not to all the others. So a
// formula with 10,000 copies costs 9,999 alignments, where pairing every copy
// with every other would cost 50 million.
package reuse

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"slices"

	"github.com/salient-search/salient/index/parallel"
)

// A Text is a document to compare.
type Text struct {
	// Words is its length.
	Words int
	// Class keeps it from being paired with the other texts of that class.
	Class int
}

// A Corpus is a list of texts, in which each may borrow from those before it.
type Corpus struct {
	Texts []Text
	// Sources is how many of the first texts may be borrowed from.
	Sources int
	// Read returns, in buf, a text's words from start up to end. It is called
	// from several goroutines. The words are read as they are needed and never
	// all held, since they would take more memory than everything else together.
	Read func(buf []uint32, text, start, end int) []uint32
}

// A Span is the words of a text from Start up to End.
type Span struct{ Text, Start, End int32 }

// Len returns the number of words.
func (s Span) Len() int { return int(s.End - s.Start) }

// overlap returns how many words two spans of one text have in common.
func (s Span) overlap(t Span) int { return int(max(0, min(s.End, t.End)-max(s.Start, t.Start))) }

// A Passage is a stretch of one text that follows a stretch of an earlier one.
type Passage struct {
	Copy, Source Span
	// Edits is how many words were changed, added or dropped.
	Edits int32
}

// Words returns the length of the longer side.
func (p Passage) Words() int { return max(p.Copy.Len(), p.Source.Len()) }

// Common returns how many of those words needed no edit.
func (p Passage) Common() int { return p.Words() - int(p.Edits) }

// points returns the score of the passage as an alignment.
func (p Passage) points() int { return p.Copy.Len() + p.Source.Len() - editCost*int(p.Edits) }

// ErrTooLarge says that positions in the corpus would not fit in 32 bits.
var ErrTooLarge = errors.New("passages can be sought in at most 4 billion words; keep fewer documents with `Settings.Where`")

// Found is the passages of a corpus.
type Found struct {
	// Groups has the copies of each passage, in the order of their texts. The
	// groups with the most copied words come first.
	Groups [][]Passage
	// Sampled is the share of the seeds that were tried.
	Sampled float64
}

// Find returns the passages of minWords words or more.
func Find(ctx context.Context, c Corpus, minWords int) (*Found, error) {
	starts := make([]int, len(c.Texts)+1)
	for i, text := range c.Texts {
		starts[i+1] = starts[i] + text.Words
	}
	if int64(starts[len(c.Texts)]) >= math.MaxUint32 {
		return nil, ErrTooLarge
	}
	sampled := sampleShare(starts[c.Sources])
	seeds := newSeedTable(c, starts, min(seedWords, minWords), sampled)
	if err := seeds.fill(ctx); err != nil {
		return nil, err
	}
	byText, err := scanAll(ctx, seeds, minWords)
	if err != nil {
		return nil, err
	}
	if sampled < 1 {
		debug.FreeOSMemory() // the table was at its largest, and is done with
	}
	groups, err := group(ctx, slices.Concat(byText...))
	if err != nil {
		return nil, err
	}
	return &Found{Groups: groups, Sampled: sampled}, nil
}

// scanAll returns the passages that each text borrows.
func scanAll(ctx context.Context, seeds *seedTable, minWords int) ([][]Passage, error) {
	byText := make([][]Passage, len(seeds.Texts))
	scanners := make([]*scanner, parallel.Workers())
	for i := range scanners {
		scanners[i] = &scanner{seeds: seeds, minWords: minWords}
	}
	parallel.For(len(scanners), len(byText), func(worker, text int) {
		byText[text] = scanners[worker].scan(ctx, text)
	})
	return byText, ctx.Err()
}

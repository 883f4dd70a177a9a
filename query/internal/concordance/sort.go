package concordance

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/topk"
)

// sortWords is how many words of context decide the order.
const sortWords = 5

func compareSpots(a, b spot) int {
	if order := strings.Compare(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Or(a.doc-b.doc, a.span.Start-b.span.Start)
}

// sorted returns the spots from Skip to Limit in the order of their contexts.
func (c *Concordance) sorted(ctx context.Context) ([]spot, error) {
	sorters, err := search.Each(ctx, c.occurrences, len(c.docs), func(l *search.Locator, s *sorter, i int) {
		s.open(c.scope.Locate(int(c.docs[i])))
		c.spotsIn(l, i, func(sp spot) { s.offer(c, sp) })
	})
	if err != nil {
		return nil, err
	}
	var spots []spot
	for _, s := range sorters {
		spots = append(spots, s.spots...)
	}
	spots = topk.Select(spots, c.o.Skip+c.o.Limit, compareSpots)[c.o.Skip:]
	return spots, c.measureAll(ctx, spots)
}

// measureAll measures the text before spots that are in any order.
func (c *Concordance) measureAll(ctx context.Context, spots []spot) error {
	var byDoc [][]*spot
	numbers := map[int]int{}
	for i := range spots {
		n, ok := numbers[spots[i].doc]
		if !ok {
			n = len(byDoc)
			numbers[spots[i].doc] = n
			byDoc = append(byDoc, nil)
		}
		byDoc[n] = append(byDoc[n], &spots[i])
	}
	_, err := search.Each(ctx, c.occurrences, len(byDoc), func(_ *search.Locator, buf *[]uint32, i int) {
		slices.SortFunc(byDoc[i], func(a, b *spot) int { return a.span.Start - b.span.Start })
		m := c.measurer(buf, byDoc[i][0].doc)
		for _, s := range byDoc[i] {
			m.measure(s)
		}
	})
	return err
}

// A sorter keeps the spots that come first by their contexts, for one goroutine.
type sorter struct {
	spots   []spot
	lastKey string // if not empty, no spot with a later key is wanted
	key     []byte

	// The document at hand.
	segment *segment.Segment
	parts   segment.Parts
	forms   []uint32
	// By form of its segment, as they are met.
	words   []string
	tooLate []bool // a key that starts with it comes after lastKey
}

func (s *sorter) open(seg *segment.Segment, doc int) {
	if seg != s.segment {
		s.words = kernel.Sized(s.words, seg.FormCount())
		s.tooLate = kernel.Sized(s.tooLate, seg.FormCount())
		clear(s.words)
		clear(s.tooLate)
	}
	s.segment, s.parts = seg, seg.Parts(doc)
	s.forms = seg.Forms(s.forms, s.parts.Start, s.parts.End)
}

// offer keeps a spot of the open document, if it may be among those wanted.
func (s *sorter) offer(c *Concordance, sp spot) {
	if !s.makeKey(c, sp.span) {
		return
	}
	sp.key = string(s.key)
	s.spots = append(s.spots, sp)
	if wanted := c.o.Skip + c.o.Limit; len(s.spots) >= 2*wanted {
		s.spots = topk.Select(s.spots, wanted, compareSpots)
		s.lastKey = s.spots[wanted-1].key
	}
}

// makeKey sets key to the words on one side of a match, from the nearest outwards.
// It gives up, and returns false, once the key is past lastKey.
func (s *sorter) makeKey(c *Concordance, match search.Span) bool {
	part := partAround(s.parts, match.Start)
	at, step := match.End, 1
	if c.o.Sort == "left" {
		at, step = match.Start-1, -1
	}
	s.key = append(s.key[:0], 0)
	for n := 0; n < sortWords && at >= part.Start && at < part.End; at += step {
		form := s.forms[at-s.parts.Start]
		if form < segment.FirstForm {
			continue
		}
		n++
		if n == 1 && s.tooLate[form] {
			return false
		}
		if s.words[form] == "" {
			s.words[form] = strings.ToLower(c.analyzer.Normalize(s.segment.Form(form)))
		}
		s.key = append(s.key, s.words[form]...)
		s.key = append(s.key, 0)
		if s.lastKey != "" && string(s.key) > s.lastKey {
			s.tooLate[form] = s.tooLate[form] || n == 1
			return false
		}
	}
	return true
}

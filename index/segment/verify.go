package segment

import (
	"slices"

	"github.com/salient-search/salient/store"
)

// Verify makes the lexicon and the postings again from the text, and reports
// damage if the stored ones differ.
func (s *Segment) Verify(stems *Stems) {
	fresh := newSegment(s.Text, stems.analyzer)
	fresh.finishLexicon(new(draft).classify(new(s.forms.checked()), stems, nil))
	lengths, freshLengths := s.lengths.read(nil, 0, s.Docs()), fresh.lengths.read(nil, 0, s.Docs())
	for _, part := range []struct {
		name string
		same bool
	}{
		{"terms", sameStrings(&s.keys, &fresh.keys) && same(&s.slots, &fresh.slots)},
		{"pairs of characters", s.bigrams.equal(&fresh.bigrams)},
		{"forms", same(&s.codes, &fresh.codes) && same(&s.parts, &fresh.parts) && same(&s.ranges, &fresh.ranges)},
		{"document frequencies", slices.Equal(s.DFs(nil), fresh.DFs(nil))},
		{"lengths", s.totals == fresh.totals && same(&s.sizes, &fresh.sizes) && slices.Equal(lengths, freshLengths)},
		{"postings", s.lists().equal(fresh.lists())},
	} {
		if !part.same {
			store.Damaged("its %s do not agree with its text", part.name)
		}
	}
}

func same[T comparable](a, b *store.Array[T]) bool { return slices.Equal(a.All(), b.All()) }

func sameStrings(a, b *Strings) bool { return same(&a.starts, &b.starts) && same(&a.bytes, &b.bytes) }

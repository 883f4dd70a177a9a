package index

import (
	"sync/atomic"

	"github.com/salient-search/salient/index/segment"
)

// Stemming a word takes as long as a simple search. The index has the stems of
// its own words, so once it has been asked for enough of them to repay the
// work, it puts those of its commonest forms in a table.
const (
	stemsBeforeTable = 2000
	tableForms       = 1 << 14
)

type stemTable struct {
	asked atomic.Int64
	stems atomic.Pointer[map[string]string]
}

// Stem returns the term of a word that is kept. Use it inside Guard.
func (ix *Index) Stem(word string) string {
	if stems := ix.stems.stems.Load(); stems != nil {
		if stem, ok := (*stems)[word]; ok {
			return stem
		}
	} else if ix.stems.asked.Add(1) == stemsBeforeTable && len(ix.segs) > 0 {
		ix.stems.stems.Store(new(ix.commonStems()))
	}
	return ix.analyzer.Stem(word)
}

func (ix *Index) commonStems() map[string]string {
	stems := make(map[string]string, tableForms)
	for _, s := range ix.segs[:min(len(ix.segs), 4)] {
		for form := uint32(segment.FirstForm); int(form) < min(s.FormCount(), tableForms); form++ {
			if word, entry := ix.analyzer.Normalize(s.Form(form)), s.EntryOf(form); entry >= s.FirstTerm && stems[word] == "" {
				both := word + s.Key(entry) // side by side in memory
				stems[both[:len(word)]] = both[len(word):]
			}
		}
	}
	return stems
}

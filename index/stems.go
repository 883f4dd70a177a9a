package index

import (
	"sync/atomic"

	"github.com/salient-search/salient/index/segment"
)

// Stemming a query's words takes a tenth of a search. The index has the stems of
// its own words, so once it has been asked for enough of them to repay the
// work, it puts those of its commonest forms in a table.
const (
	stemsBeforeTable = 2000
	tableForms       = 1 << 14
)

type stemTable struct {
	asked atomic.Int64
	table atomic.Pointer[map[string]string]
}

// Stem returns the term of a word that is kept. Use it inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) Stem(word string) string {
	table := ix.stems.table.Load()
	if table == nil {
		asked := ix.stems.asked.Add(1)
		if asked == stemsBeforeTable {
			ix.stems.table.Store(new(ix.commonStems()))
		}
	} else if stem, ok := (*table)[word]; ok {
		return stem
	}
	return ix.analyzer.Stem(word)
}

func (ix *Index) commonStems() map[string]string {
	stems := make(map[string]string, tableForms)
	for _, s := range ix.segs[:min(len(ix.segs), 4)] {
		for form := uint32(segment.FirstForm); int(form) < min(s.FormCount(), tableForms); form++ {
			word, entry := ix.analyzer.Normalize(s.Form(form)), s.EntryOf(form)
			if entry >= s.FirstTerm && stems[word] == "" {
				both := word + s.Key(entry) // side by side in memory, so one read fetches both
				stems[both[:len(word)]] = both[len(word):]
			}
		}
	}
	return stems
}

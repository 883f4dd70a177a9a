package index

import (
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/index/segment"
)

// One command finds its few words sooner in the segments themselves than a dictionary
// could be made. So an index makes one only when doing without has taken as long as that would.
// Both times are counted in forms gone through.
const (
	scansPerDictionary = 4
	formsPerLookUp     = 20 // in each segment
	// A dictionary's offsets have 32 bits, so none is made for more bytes of forms than this.
	maxDictionary = 1 << 30
)

type lazyDictionary struct {
	price int64 // 0 if there is to be none
	forms int64 // in all segments
	spent atomic.Int64
	get   func() *segment.Dictionary
}

func (d *lazyDictionary) init(segs []*segment.Segment) {
	bytes := 0
	for _, s := range segs {
		d.forms += int64(s.FormCount())
		bytes += s.FormBytes()
	}
	if bytes <= maxDictionary {
		d.price = scansPerDictionary * d.forms
	}
	d.get = sync.OnceValue(func() *segment.Dictionary { return segment.NewDictionary(segs) })
}

// insteadOf returns the dictionary, or else notes that the caller will spend so much without it.
func (d *lazyDictionary) insteadOf(cost int64) *segment.Dictionary {
	if d.price > 0 && d.spent.Load() >= d.price {
		return d.get()
	}
	d.spent.Add(cost)
	return nil
}

// DictionaryToSearch returns the index's dictionary, or nil if the caller had better scan
// every form. Use it inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) DictionaryToSearch() *segment.Dictionary {
	return ix.dictionary.insteadOf(ix.dictionary.forms)
}

// DictionaryToLookUp is DictionaryToSearch, for a caller that wants only one known word.
//
// It is plumbing, not for users.
func (ix *Index) DictionaryToLookUp() *segment.Dictionary {
	return ix.dictionary.insteadOf(formsPerLookUp * int64(len(ix.segs)))
}

package index

import (
	"context"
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
	segs   []*segment.Segment
	forms  int64 // in all segments
	fits   bool  // within maxDictionary
	spent  atomic.Int64
	making sync.Mutex
	made   atomic.Pointer[segment.Dictionary]
}

func (d *lazyDictionary) init(segs []*segment.Segment) {
	bytes := 0
	for _, s := range segs {
		d.forms += int64(s.FormCount())
		bytes += s.FormBytes()
	}
	d.segs, d.fits = segs, bytes <= maxDictionary
}

// insteadOf returns the dictionary, or else notes that the caller will spend so much without it.
// While one search makes it, the others go on without. If that one is cancelled, the count starts again.
func (d *lazyDictionary) insteadOf(ctx context.Context, cost int64) *segment.Dictionary {
	if made := d.made.Load(); made != nil || !d.fits {
		return made
	}
	if d.spent.Add(cost)-cost < scansPerDictionary*d.forms || !d.making.TryLock() {
		return nil
	}
	defer d.making.Unlock()
	d.spent.Store(0)
	if d.made.Load() == nil {
		d.made.Store(segment.NewDictionary(ctx, d.segs))
	}
	return d.made.Load()
}

// DictionaryToSearch returns the index's dictionary, or nil if the caller had better scan
// every form. Use it inside Guard.
//
// It is plumbing, not for users.
func (ix *Index) DictionaryToSearch(ctx context.Context) *segment.Dictionary {
	return ix.dictionary.insteadOf(ctx, ix.dictionary.forms)
}

// DictionaryToLookUp is DictionaryToSearch, for a caller that wants only one known word.
//
// It is plumbing, not for users.
func (ix *Index) DictionaryToLookUp(ctx context.Context) *segment.Dictionary {
	return ix.dictionary.insteadOf(ctx, formsPerLookUp*int64(len(ix.segs)))
}

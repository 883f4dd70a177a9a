package segment

import (
	"math"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/store"
)

// postingLists has encoded lists, end to end. Most are only a few bytes long, so where
// each ends is stored in 16 bits, counted from the start of its group.
type postingLists struct {
	groups  store.Array[listGroup]
	offsets store.Array[uint16] // 0, then where each list ends
	wide    store.Array[uint32] // the same for each group that is too long for 16 bits
	bytes   store.Array[byte]
}

const groupLen = 32

type listGroup struct {
	start uint32
	wide  uint32 // if not 0, where the group's offsets end in postingLists.wide
}

// newPostingLists takes some encoded lists over, and adds the padding that must follow the last.
func newPostingLists(all *stringList) *postingLists {
	all.bytes = append(all.bytes, make([]byte, postings.Padding)...)
	groups := make([]listGroup, 0, len(all.starts)/groupLen+1)
	offsets := make([]uint16, len(all.starts))
	var wide []uint32
	for first := 0; first < all.len(); first += groupLen {
		starts := all.starts[first:min(first+groupLen+1, len(all.starts))]
		g := listGroup{start: starts[0]}
		var ends [groupLen]uint32
		for i, end := range starts[1:] {
			ends[i] = end - g.start
			offsets[first+i+1] = uint16(ends[i])
		}
		if ends[len(starts)-2] > math.MaxUint16 {
			wide = append(append(wide, 0), ends[:]...)
			g.wide = uint32(len(wide))
		}
		groups = append(groups, g)
	}
	return &postingLists{store.NewArray(groups), store.NewArray(offsets), store.NewArray(wide), store.NewArray(all.bytes)}
}

func (l *postingLists) bind(layout *store.Layout) {
	store.Bind(layout, &l.groups)
	store.Bind(layout, &l.wide)
	store.Bind(layout, &l.offsets)
	store.Bind(layout, &l.bytes)
}

// span returns where list i lies in bytes.
func (l *postingLists) span(i uint32) (start, end int) {
	g, within := l.groups.At(int(i/groupLen)), i%groupLen
	if g.wide != 0 {
		at := int(g.wide - groupLen - 1 + within)
		ends := l.wide.Slice(at, at+2)
		return int(g.start + ends[0]), int(g.start + ends[1])
	}
	ends := l.offsets.Slice(int(i), int(i)+2)
	return int(g.start + uint32(ends[0])*kernel.One(within > 0)), int(g.start + uint32(ends[1]))
}

// at returns list i and the padding after it, or nil if it is empty.
func (l *postingLists) at(i uint32) []byte {
	start, end := l.span(i)
	if start == end {
		return nil
	}
	return l.bytes.Slice(start, end+postings.Padding)
}

// prefetch starts to fetch the head of list i. Nothing is checked, so i may be any number.
func (l *postingLists) prefetch(i uint32) {
	const head = 256
	groups, offsets, wide, data := l.groups.Unchecked(), l.offsets.Unchecked(), l.wide.Unchecked(), l.bytes.Unchecked()
	if int(i/groupLen) >= len(groups) || int(i)+1 >= len(offsets) {
		return
	}
	g, within := groups[i/groupLen], i%groupLen
	start, end := int(offsets[i])*int(kernel.One(within > 0)), int(offsets[i+1])
	if at := int(g.wide) - groupLen - 1 + int(within); g.wide > groupLen && at+1 < len(wide) {
		start, end = int(wide[at]), int(wide[at+1])
	}
	if start <= end && int(g.start)+end <= len(data) {
		kernel.Prefetch(data[g.start:][start:min(end, start+head)])
	}
}

func (l *postingLists) equal(other *postingLists) bool {
	return same(&l.groups, &other.groups) && same(&l.offsets, &other.offsets) &&
		same(&l.wide, &other.wide) && same(&l.bytes, &other.bytes)
}

package neighbours

import (
	"math"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A pool has the units that can be anyone's neighbour.
//
// Copies of a text have the same cosine with everything, and ties go to the earlier
// unit. So only the first few copies can ever be listed, and the rest need be neither
// searched nor searched for. Without this, n copies would take n² steps.
type pool struct {
	units      []int
	directions []direction
	// standIn has, for every unit, the index in units of itself or of a copy.
	standIn []int32
}

// newPool keeps enough copies of each direction for one of them to have so many
// others as its neighbours, or all copies if that is 0.
func newPool(st *vectors.Stats, all []direction, wanted int) *pool {
	type class struct {
		last int32 // in units
		size int
	}
	p := &pool{standIn: make([]int32, len(all))}
	classes := make(map[uint64]class, len(all))
	var w Worker
	for unit := range all {
		d := &all[unit]
		hash := d.hash()
		c := classes[hash]
		isCopy := c.size > 0 && w.sameLinks(st, d, &p.directions[c.last])
		if isCopy && wanted > 0 && c.size > wanted {
			p.standIn[unit] = c.last
			continue
		}
		if !isCopy {
			c.size = 0
		}
		classes[hash] = class{last: int32(len(p.units)), size: c.size + 1}
		p.standIn[unit] = int32(len(p.units))
		p.units = append(p.units, unit)
		p.directions = append(p.directions, *d)
	}
	return p
}

// hash depends on the linked terms and their weights, and not on their order.
func (d *direction) hash() (hash uint64) {
	for i, term := range d.linked() {
		x := (uint64(term) + math.Float64bits(d.weights[i])) * 0x9e3779b97f4a7c15
		hash += (x ^ x>>32) * 0x9e3779b97f4a7c15
	}
	return hash
}

// sameLinks reports whether two directions differ at most in terms that no other unit has.
func (w *Worker) sameLinks(st *vectors.Stats, a, b *direction) bool {
	if len(a.linked()) != len(b.linked()) {
		return false
	}
	w.load(st, *a)
	defer w.unload()
	for i, term := range b.linked() {
		if w.slots[term] == 0 || w.weight(term) != b.weights[i] {
			return false
		}
	}
	return true
}

// indexes returns the stand-ins of some units, each once, in order.
func (p *pool) indexes(units []int) []int {
	set := bitset.New(len(p.units))
	for _, unit := range units {
		set.Add(uint32(p.standIn[unit]))
	}
	return set.Ints()
}

// candidates turns the indexes that were found for a unit's stand-in into the unit's own candidates.
func (p *pool) candidates(self int, found []int) []int {
	for i, index := range found {
		found[i] = p.units[index]
	}
	if standIn := p.units[p.standIn[self]]; standIn != self {
		found = append(found, standIn)
	}
	return found
}

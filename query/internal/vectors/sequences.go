package vectors

import "math/bits"

// sequences gives numbers to sequences of words, after those of the words
// themselves. It never spells one out: each is a shorter sequence and one more word.
type sequences struct {
	words uint32   // how many words there are, which is the number of the first sequence
	pairs []pair   // of each sequence
	slots []uint32 // a hash table of sequences, with linear probing; 0 is empty
}

type pair struct{ head, word uint32 }

// size returns the number after the last sequence's.
func (s *sequences) size() uint32 { return s.words + uint32(len(s.pairs)) }

// reserve makes room for n sequences.
func (s *sequences) reserve(n int) {
	if 2*n <= len(s.slots) {
		return
	}
	s.pairs = append(make([]pair, 0, n), s.pairs...)
	s.slots = make([]uint32, 2*n)
	for i, p := range s.pairs {
		*s.slot(p) = s.words + uint32(i)
	}
}

// home returns the slot at which the search for a pair starts.
func (s *sequences) home(p pair) int {
	hash := (uint64(p.head)<<32 | uint64(p.word)) * 0x9e3779b97f4a7c15
	slot, _ := bits.Mul64(hash, uint64(len(s.slots)))
	return int(slot)
}

// slot returns the slot that holds a pair's number, or the empty one that would.
func (s *sequences) slot(p pair) *uint32 {
	for i := s.home(p); ; i++ {
		if i == len(s.slots) {
			i = 0
		}
		slot := &s.slots[i]
		if *slot == 0 || s.pairs[*slot-s.words] == p {
			return slot
		}
	}
}

// extend returns the number of head followed by word. If there is none it returns
// 0, or with learn gives it one. Only one goroutine may learn.
func (s *sequences) extend(head, word uint32, learn bool) uint32 {
	if head == 0 || word == 0 {
		return 0
	}
	slot := s.slot(pair{head, word})
	if *slot != 0 || !learn {
		return *slot
	}
	number := s.size()
	*slot = number
	s.pairs = append(s.pairs, pair{head, word})
	if 2*len(s.pairs) >= len(s.slots) {
		s.reserve(2 * len(s.pairs))
	}
	return number
}

// Package bitset holds sets of small numbers, such as documents or terms.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set has one bit for each number. Sets that are combined must be equally long.
type Set []uint64

// New returns an empty set, with room for the numbers below n.
func New(n int) Set { return make(Set, (n+63)/64) }

// Full returns the set of all numbers below n.
func Full(n int) Set {
	s := New(n)
	for i := range s {
		unused := max(0, (i+1)*64-n)
		s[i] = ^uint64(0) >> unused
	}
	return s
}

// Has reports whether i is in the set.
func (s Set) Has(i uint32) bool { return s[i/64]>>(i%64)&1 != 0 }

// Add puts i in the set.
func (s Set) Add(i uint32) { s[i/64] |= 1 << (i % 64) }

// Remove takes i out of the set.
func (s Set) Remove(i uint32) { s[i/64] &^= 1 << (i % 64) }

// Intersect keeps the members that other has too.
func (s Set) Intersect(other Set) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Subtract removes the members of other.
func (s Set) Subtract(other Set) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// Unite adds the members of other.
func (s Set) Unite(other Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Count returns the number of members.
func (s Set) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members in order.
func (s Set) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Ints returns the members in order.
func (s Set) Ints() []int {
	members := make([]int, 0, s.Count())
	for i := range s.All() {
		members = append(members, int(i))
	}
	return members
}

// Ranks returns a function that tells how many members are below a number. The
// set must not change while that is in use.
func (s Set) Ranks() func(i int) int {
	before := make([]int, len(s)+1)
	for i, word := range s {
		before[i+1] = before[i] + bits.OnesCount64(word)
	}
	return func(i int) int {
		lower := s[i/64] & (1<<(i%64) - 1)
		return before[i/64] + bits.OnesCount64(lower)
	}
}

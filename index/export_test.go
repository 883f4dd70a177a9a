package index

import "testing"

// ManyPasses makes a small corpus take the several passes that a huge one
// does, until the test ends.
func ManyPasses(t *testing.T) {
	ids, entries := idsPerPass, mergeEntries
	idsPerPass, mergeEntries = 40, 50
	t.Cleanup(func() { idsPerPass, mergeEntries = ids, entries })
}

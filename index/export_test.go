package index

import (
	"testing"

	"github.com/salient-search/salient/store"
)

// ManyPasses makes a small corpus take the several passes that a huge one
// does, until the test ends.
func ManyPasses(t *testing.T) {
	ids, entries := idsPerPass, mergeEntries
	idsPerPass, mergeEntries = 40, 50
	t.Cleanup(func() { idsPerPass, mergeEntries = ids, entries })
}

// Refs returns the blobs of a manifest: the catalog, then each segment's text and statistics.
func Refs(manifest []byte) []store.Ref {
	m := decodeManifest(string(manifest))
	refs := []store.Ref{m.Files}
	for _, s := range m.Segments {
		refs = append(refs, s.Text, s.Stats)
	}
	return refs
}

// SaveAlways makes Embed save after every request, until the test ends.
func SaveAlways(t *testing.T) {
	pause := savePause
	savePause = 0
	t.Cleanup(func() { savePause = pause })
}

package postings_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/salient-search/salient/index/postings"
)

// drawDocs returns ascending documents, in runs that are close or far apart.
func drawDocs(r *rand.Rand, total int) (docs []uint32) {
	most := []int{0, 1, 4, 32, 33, 127, 128, 129, 256, 3000}[r.IntN(10)]
	for doc, gap := r.IntN(2)*r.IntN(total), 1; doc < total && len(docs) < most; doc += 1 + r.IntN(gap) {
		if docs = append(docs, uint32(doc)); r.IntN(50) == 0 {
			gap = 1 << r.IntN(1+r.IntN(18))
		}
	}
	return docs
}

// compare holds a list equal to the plain one of docs and counts.
func compare(t *testing.T, p *postings.Prober, l postings.List, docs, counts, probes []uint32) {
	t.Helper()
	if l.Len != len(docs) || l.Max != slices.Max(append([]uint32{0}, counts...)) {
		t.Fatalf("length %d and most %d for %v", l.Len, l.Max, counts)
	}
	if gotDocs, gotCounts := l.Decode(nil, nil); !slices.Equal(gotDocs, docs) || !slices.Equal(gotCounts, counts) {
		t.Fatalf("decoded %v and %v, want %v and %v", gotDocs, gotCounts, docs, counts)
	}
	base := uint32(len(probes))
	marked, wantMarked := make([]uint64, (base+postings.MaxDocs)/64+1), make([]uint64, (base+postings.MaxDocs)/64+1)
	for _, doc := range docs {
		wantMarked[(base+doc)/64] |= 1 << ((base + doc) % 64)
	}
	if l.Mark(marked, base); !slices.Equal(marked, wantMarked) {
		t.Fatalf("marked other documents than %v from %d", docs, base)
	}
	var wantAt, wantCounts []uint32
	for i, doc := range probes {
		if j, ok := slices.BinarySearch(docs, doc); ok {
			wantAt, wantCounts = append(wantAt, uint32(i)), append(wantCounts, counts[j])
		}
	}
	if at, got := p.Probe(&l, probes); !slices.Equal(at, wantAt) || !slices.Equal(got, wantCounts) {
		t.Fatalf("probing %v for %v gave %v and %v, want %v and %v", docs, probes, at, got, wantAt, wantCounts)
	}
}

func TestAgainstPlainLists(t *testing.T) {
	r, p := rand.New(rand.NewPCG(1, 0)), new(postings.Prober)
	for range 3000 {
		total := []int{1, 9, 700, 40_000, postings.MaxDocs}[r.IntN(5)]
		docs, most := drawDocs(r, total), []uint32{1, 3, 255, 256, 70_000, 1<<32 - 1}[r.IntN(6)]
		counts, probes := make([]uint32, len(docs)), drawDocs(r, total)
		for i, doc := range docs {
			if counts[i] = 1 + r.Uint32N(most); r.IntN(40) == 0 {
				probes = append(probes, doc)
			}
		}
		slices.Sort(probes)
		probes = slices.Compact(probes)
		compare(t, p, postings.New(slices.Clone(docs), counts, total), docs, counts, probes)
		compare(t, p, new(postings.Arena).New(docs, counts, total), docs, counts, probes)
	}
}

// FuzzParse reads any bytes as a list. An index out of range is how bad ones
// are refused: store's Guard reports it as damage.
func FuzzParse(f *testing.F) {
	f.Add([]byte{2, 3, 9, 0, 0x40, 0x08, 0x72, 0x0d}, uint16(100))
	f.Add([]byte{2, 3, 0, 1, 3}, uint16(3))
	f.Fuzz(func(t *testing.T, data []byte, total uint16) {
		p, probes := new(postings.Prober), []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 90, 900, 9000}
		probes = slices.DeleteFunc(probes, func(doc uint32) bool { return doc >= uint32(total) })
		var docs, counts []uint32
		func() {
			defer func() {
				if r := recover(); r != nil {
					_ = r.(runtime.Error)
				}
			}()
			l := postings.Parse(slices.Clip(append(data, make([]byte, postings.Padding)...)), int(total))
			p.Probe(&l, probes)
			docs, counts = l.Decode(nil, nil)
		}()
		if len(docs) > int(total) {
			t.Fatalf("%d documents of %d", len(docs), total)
		}
		for i, doc := range docs {
			if doc >= uint32(total) || counts[i] == 0 || i > 0 && doc <= docs[i-1] {
				return
			}
		}
		compare(t, p, postings.New(slices.Clone(docs), counts, int(total)), docs, counts, probes)
	})
}

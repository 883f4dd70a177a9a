package reuse

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
)

const manyWords = 1 << 20

// corpusOf returns a corpus with a class for each text, unless classes are given.
func corpusOf(texts [][]uint32, classes ...int) Corpus {
	c := Corpus{Sources: len(texts)}
	c.Read = func(buf []uint32, text, start, end int) []uint32 { return append(buf[:0], texts[text][start:end]...) }
	for i, text := range texts {
		c.Texts = append(c.Texts, Text{Words: len(text), Class: i})
	}
	for i, class := range classes {
		c.Texts[i].Class = class
	}
	return c
}

func find(t *testing.T, c Corpus, minWords int) [][]Passage {
	t.Helper()
	found, err := Find(t.Context(), c, minWords)
	if err != nil {
		t.Fatal(err)
	}
	return found.Groups
}

func TestCases(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	noise := func(n int) []uint32 { return randomWords(r, n, manyWords) }
	q, other := noise(200), noise(30)
	text := func(parts ...[]uint32) []uint32 { return slices.Concat(parts...) }
	firstOnly := corpusOf([][]uint32{q[:50], text(q[:50], other), other})
	firstOnly.Sources = 1
	for name, c := range map[string]struct {
		corpus Corpus
		want   [][]Passage
	}{
		"no texts":    {corpusOf(nil), [][]Passage{}},
		"short texts": {corpusOf([][]uint32{nil, q[:3], q[:19], q[:19]}), [][]Passage{}},
		"its own":     {corpusOf([][]uint32{text(q, q)}), [][]Passage{}},
		"just long enough": {corpusOf([][]uint32{text(noise(5), q[:20]), nil, text(q[:20], noise(9))}),
			[][]Passage{{{Span{2, 0, 20}, Span{0, 5, 25}, 0}}}},
		"an omission": {corpusOf([][]uint32{q, text(q[:60], q[140:])}),
			[][]Passage{{{Span{1, 0, 120}, Span{0, 0, 200}, 80}}}},
		"a remark between two short pieces": {corpusOf([][]uint32{q, text(q[:12], noise(15), q[12:24])}),
			[][]Passage{{{Span{1, 0, 39}, Span{0, 0, 24}, 15}}}},
		"two quotations far apart": {corpusOf([][]uint32{q, text(q[:30], noise(300), q[30:70])}),
			[][]Passage{{{Span{1, 330, 370}, Span{0, 30, 70}, 0}}, {{Span{1, 0, 30}, Span{0, 0, 30}, 0}}}},
		"quoted twice": {corpusOf([][]uint32{q, text(q[:30], noise(5), q[:30])}),
			[][]Passage{{{Span{1, 0, 30}, Span{0, 0, 30}, 0}, {Span{1, 35, 65}, Span{0, 0, 30}, 0}}}},
		"the fuller source": {corpusOf([][]uint32{q[50:80], q, q}),
			[][]Passage{{{Span{2, 0, 200}, Span{1, 0, 200}, 0}}, {{Span{1, 50, 80}, Span{0, 0, 30}, 0}}}},
		"classes": {corpusOf([][]uint32{q, q, q, q}, 7, 7, 8, 7),
			[][]Passage{{{Span{2, 0, 200}, Span{0, 0, 200}, 0}, {Span{3, 0, 200}, Span{2, 0, 200}, 0}}}},
		"one source": {firstOnly, [][]Passage{{{Span{1, 0, 50}, Span{0, 0, 50}, 0}}}},
	} {
		if got := find(t, c.corpus, 20); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// Comparing every run with every other is the plain twin of the seeds.
func TestEveryExactCopyIsCovered(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		minWords := 2 + r.IntN(25)
		texts := [][]uint32{randomWords(r, 600, manyWords)}
		for range 5 {
			var text []uint32
			for range r.IntN(4) {
				from := texts[r.IntN(len(texts))]
				from = from[r.IntN(len(from)+1):]
				text = slices.Concat(text, randomWords(r, 30+r.IntN(200), manyWords), from[:min(len(from), r.IntN(80))])
			}
			texts = append(texts, text)
		}
		passages := slices.Concat(find(t, corpusOf(texts), minWords)...)
		for _, p := range passages {
			a, b := texts[p.Copy.Text][p.Copy.Start:p.Copy.End], texts[p.Source.Text][p.Source.Start:p.Source.End]
			if p.Source.Text >= p.Copy.Text || int(p.Edits) < editTable(a, b)[len(a)][len(b)] {
				t.Fatalf("seed %d: %v is no passage", seed, p)
			}
		}
		for i, text := range texts {
			for at := range len(text) - minWords + 1 {
				run := Span{int32(i), int32(at), int32(at + minWords)}
				covered := slices.ContainsFunc(passages, func(p Passage) bool { return p.Copy.Text == run.Text && p.Copy.overlap(run) > 0 })
				if !covered && holds(texts[:i], text[run.Start:run.End]) {
					t.Fatalf("seed %d: %v is missed", seed, run)
				}
			}
		}
	}
}

func holds(texts [][]uint32, run []uint32) bool {
	for _, text := range texts {
		for at := range len(text) - len(run) + 1 {
			if slices.Equal(text[at:at+len(run)], run) {
				return true
			}
		}
	}
	return false
}

func TestAnEditedPassageIsOneRow(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		source := randomWords(r, 3000, 5000)
		quoted := edit(r, source[500:600+r.IntN(2000)], 0.2, 5000)
		texts := [][]uint32{source, slices.Concat(randomWords(r, 300, 5000), quoted, randomWords(r, 300, 5000))}
		got := slices.Concat(find(t, corpusOf(texts), 20)...)
		if len(got) != 1 || got[0].Copy.overlap(Span{1, 300, int32(300 + len(quoted))}) < len(quoted)-10 {
			t.Fatalf("seed %d: got %v for %d words", seed, got, len(quoted))
		}
	}
}

func TestASampleOfSeedsFindsTheSamePassage(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	source := randomWords(r, 300, manyWords)
	c := corpusOf([][]uint32{source, edit(r, source, 0.1, manyWords)})
	seeds := newSeedTable(c, []int{0, 300, 300 + c.Texts[1].Words}, seedWords, sampleShare(1<<30))
	if err := seeds.fill(t.Context()); err != nil {
		t.Fatal(err)
	}
	got, err := scanAll(t.Context(), seeds, 20)
	if want := find(t, c, 20); err != nil || !slices.Equal(got[1], want[0]) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestAFormulaCostsLinearWork(t *testing.T) {
	const copies = 10_000
	r := rand.New(rand.NewPCG(1, 0))
	formula := randomWords(r, 60, manyWords)
	var texts [][]uint32
	for range copies {
		text := slices.Concat(randomWords(r, 10, manyWords), formula)
		text[20+r.IntN(40)] = r.Uint32N(50)
		texts = append(texts, text)
	}
	c := corpusOf(texts)
	var reads atomic.Int64
	read := c.Read
	c.Read = func(buf []uint32, text, start, end int) []uint32 {
		reads.Add(1)
		return read(buf, text, start, end)
	}
	groups := find(t, c, 20)
	if len(groups) != 1 || len(groups[0]) != copies-1 || reads.Load() > 50*copies {
		t.Errorf("%d groups, the first of %d, after %d reads", len(groups), len(groups[0]), reads.Load())
	}
}

func TestOneWordOverAndOver(t *testing.T) {
	same := make([]uint32, 100_000)
	want := [][]Passage{{{Span{1, 0, 100_000}, Span{0, 0, 100_000}, 0}}}
	if got := find(t, corpusOf([][]uint32{same, same}), 20); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	words := make([]uint32, 50)
	if _, err := Find(ctx, corpusOf([][]uint32{words, words}), 20); !errors.Is(err, context.Canceled) {
		t.Errorf("Find: got %v", err)
	}
	if _, err := matches(ctx, words, words); !errors.Is(err, context.Canceled) {
		t.Errorf("matches: got %v", err)
	}
}

package reuse

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/bitset"
)

const (
	// seedWords is the length of a seed. Longer ones would meet less often by
	// chance, but fewer of them survive in badly scanned text.
	seedWords = 4
	// maxSeeds keeps the table to about 340 MB. A corpus with more words tries
	// only a sample of its seeds, though never less than minSample of them.
	maxSeeds  = 32 << 20
	minSample = 0.25
	// batchWords is how many words have their seeds looked up together, so that
	// the processor waits for all their slots at once.
	batchWords = 256
)

// sampleShare returns the share of the seeds to try, for sources of so many words.
func sampleShare(words int) float64 {
	return min(1, max(minSample, maxSeeds/float64(words)))
}

// A seed is a run of words in a text.
type seed struct {
	hash uint64
	at   int // its first word
}

// A seedTable is a hash table from each seed to its first position in the
// sources. A position counts words from the start of the first text.
type seedTable struct {
	Corpus
	starts []int  // each text's first position, and the end of the last
	length int    // of a seed, in words
	sample uint64 // of 256 seeds, how many are tried
	// A slot has the low half of a seed's hash, and then its position plus 1.
	slots []uint64
	// repeats has a bit for each position whose seed occurs earlier too. Most have
	// none, and so need not be looked up again.
	repeats bitset.Set
}

func newSeedTable(c Corpus, starts []int, length int, sampled float64) *seedTable {
	sample := uint64(sampled * 256)
	seeds := uint64(starts[c.Sources]) * sample / 256
	return &seedTable{
		Corpus: c, starts: starts, length: length, sample: sample,
		slots:   kernel.HugeTable(int(seeds*4/3 + 1024)),
		repeats: bitset.New(starts[c.Sources]),
	}
}

// fill puts the sources' seeds in the table.
func (t *seedTable) fill(ctx context.Context) error {
	err := t.eachSeed(ctx, everySeed, func(text int, s seed) {
		if later, ok := t.put(s.hash, t.starts[text]+s.at); ok {
			atomic.OrUint64(&t.repeats[later/64], 1<<(later%64))
		}
	})
	if err != nil || !t.sharesClasses() {
		return err
	}
	// A text may not be paired with a first occurrence of its own class. For
	// such texts the table also keeps the first occurrence in any other class.
	return t.eachSeed(ctx, repeatedSeeds, func(text int, s seed) {
		first, ok := t.get(s.hash)
		if ok && first < t.starts[text] && t.Texts[t.textAt(first)].Class != t.Texts[text].Class {
			t.put(secondKey(s.hash), t.starts[text]+s.at)
		}
	})
}

// sharesClasses reports whether any two texts are of one class.
func (t *seedTable) sharesClasses() bool {
	classes := make([]int, len(t.Texts))
	for i, text := range t.Texts {
		classes[i] = text.Class
	}
	slices.Sort(classes)
	return len(slices.Compact(classes)) < len(t.Texts)
}

// eachSeed calls fn, on all cores, with each seed of the sources.
func (t *seedTable) eachSeed(ctx context.Context, wanted seedKind, fn func(text int, s seed)) error {
	batches := make([]batch, parallel.Workers())
	parallel.For(len(batches), t.Sources, func(worker, text int) {
		for start := 0; start < t.Texts[text].Words && ctx.Err() == nil; start += batchWords {
			for _, s := range t.read(&batches[worker], text, start, wanted) {
				fn(text, s)
			}
		}
	})
	return ctx.Err()
}

// A batch is the memory in which seeds are read.
type batch struct {
	start int // of words in their text
	words []uint32
	seeds []seed
}

// A seedKind says which seeds are wanted.
type seedKind bool

const (
	everySeed     seedKind = false
	repeatedSeeds seedKind = true // those that may have an earlier occurrence
)

// read returns the sampled seeds that start among batchWords words of a text.
// Whether a seed is sampled depends on its words alone, so copies agree.
func (t *seedTable) read(b *batch, text, start int, wanted seedKind) []seed {
	// The words on each side are for the scanner to probe.
	b.start = max(start-probeWords, 0)
	b.words = t.Read(b.words, text, b.start, min(start+batchWords+t.length+probeWords, t.Texts[text].Words))
	seeds := b.seeds[:0]
	skipFirsts := wanted == repeatedSeeds && text < t.Sources
	for at := start; at < min(start+batchWords, t.Texts[text].Words-t.length+1); at++ {
		if skipFirsts && !t.repeats.Has(uint32(t.starts[text]+at)) {
			continue
		}
		var hash uint64
		for _, word := range b.words[at-b.start:][:t.length] {
			hash = (hash + uint64(word)) * multiplier
		}
		hash = stir(hash)
		if hash>>32&255 < t.sample {
			seeds = append(seeds, seed{hash, at})
			kernel.Prefetch(t.slots[t.home(hash):][:1])
		}
	}
	b.seeds = seeds
	return seeds
}

const multiplier = 0x9e3779b97f4a7c15

// stir mixes the bits of x.
func stir(x uint64) uint64 {
	x = (x ^ x>>32) * multiplier
	return x ^ x>>32
}

// secondKey returns the key for a seed's first occurrence in a second class.
func secondKey(hash uint64) uint64 { return stir(^hash) }

// home returns the slot at which the search for a key starts.
func (t *seedTable) home(key uint64) int { return int(key >> 32 * uint64(len(t.slots)) >> 32) }

// maxProbes ends a search in a table that is far fuller than chance would make it.
const maxProbes = 1024

// put notes a position, unless the key has an earlier one. So the table comes
// out the same in whatever order the cores reach it. If the key had a position,
// put returns the later of the two.
func (t *seedTable) put(key uint64, position int) (later int, ok bool) {
	entry := key<<32 | uint64(position+1)
	at := t.home(key)
	for range maxProbes {
		old := atomic.LoadUint64(&t.slots[at])
		switch {
		case old != 0 && old>>32 != entry>>32:
			at = t.next(at)
		case old != 0 && old <= entry:
			return position, true
		case atomic.CompareAndSwapUint64(&t.slots[at], old, entry):
			return int(uint32(old)) - 1, old != 0
		}
	}
	return 0, false
}

// get returns the position that a key has.
func (t *seedTable) get(key uint64) (position int, ok bool) {
	at := t.home(key)
	for range maxProbes {
		entry := atomic.LoadUint64(&t.slots[at])
		if entry == 0 {
			break
		}
		if uint32(entry>>32) == uint32(key) {
			return int(uint32(entry)) - 1, true
		}
		at = t.next(at)
	}
	return 0, false
}

func (t *seedTable) next(at int) int {
	if at+1 == len(t.slots) {
		return 0
	}
	return at + 1
}

// textAt returns the text that holds a position.
func (t *seedTable) textAt(position int) int {
	after, _ := slices.BinarySearch(t.starts, position+1)
	return after - 1
}

// source returns where a seed of a text first occurs in an earlier text of
// another class.
func (t *seedTable) source(text int, s seed) (source, at int, ok bool) {
	for key, tries := s.hash, 0; tries < 2; key, tries = secondKey(key), tries+1 {
		position, ok := t.get(key)
		if !ok || position >= t.starts[text] {
			break
		}
		source := t.textAt(position)
		if t.Texts[source].Class != t.Texts[text].Class {
			return source, position - t.starts[source], true
		}
	}
	return 0, 0, false
}

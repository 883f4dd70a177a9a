package segment

import (
	"math/bits"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// An inverter makes postings by a counting sort of every occurrence. Writing to
// tens of thousands of lists at once would miss the cache at every write, so it
// sorts in two steps: into a few hundred runs of lists, then each run by itself.
type inverter struct {
	keys         []uint32 // the list that each occurrence goes to, in the order of the text
	ends         []uint32 // where each document's keys end
	runs         []uint32 // each occurrence's list within its run, and its document
	docs, counts []uint32
}

func (v *inverter) invert(s *Segment) *postingLists {
	lists := v.collect(s)
	// A run has 1<<shift lists.
	shift := uint(min(max(bits.Len(uint(lists))-8, 0), 32-docBits))
	runEnds := v.partition(lists, shift)

	size := 4*lists + min(3*len(v.keys)/2, lists*s.Docs())
	out := stringList{make([]uint32, 0, lists+1), make([]byte, 0, size)}
	v.docs, v.counts = kernel.Sized(v.docs, s.Docs()+1), kernel.Sized(v.counts, s.Docs()+1)
	listEnds := make([]uint32, 1<<shift+1)
	var start uint32
	for _, end := range runEnds {
		sorted := v.keys[:end-start] // the keys are needed no more
		sortRun(sorted, v.runs[start:end], listEnds)
		var from uint32
		for _, to := range listEnds[:min(1<<shift, lists-out.len())] {
			share := postings.DenseShare
			if out.len() >= s.Entries() {
				share = 1 // lists of pairs are many and seldom scored whole, so they are not stored dense
			}
			if from < to {
				n := tally(v.docs, v.counts, sorted[from:to])
				out.bytes = postings.Append(out.bytes, v.docs[:n], v.counts[:n], s.Docs(), share)
			}
			out.end()
			from = to
		}
		start = end
	}
	return newPostingLists(&out)
}

// sortRun fills sorted with the documents of a run's occurrences, list by list,
// and ends with where each list ends there.
func sortRun(sorted, run, ends []uint32) {
	clear(ends)
	for _, item := range run {
		ends[item>>docBits+1]++
	}
	accumulate(ends)
	for _, item := range run {
		at := &ends[item>>docBits]
		sorted[*at] = item % (1 << docBits)
		*at++
	}
}

// partition fills runs from keys, and returns where each run ends.
func (v *inverter) partition(lists int, shift uint) []uint32 {
	next := make([]uint32, lists>>shift+2)
	for _, key := range v.keys {
		next[key>>(shift%32)+1]++
	}
	accumulate(next)
	v.runs = kernel.Sized(v.runs, len(v.keys))
	runs, start, low := v.runs, uint32(0), uint32(1)<<shift-1
	for doc, end := range v.ends {
		for _, key := range v.keys[start:end] {
			at := &next[key>>(shift%32)]
			runs[*at] = key&low<<docBits | uint32(doc)
			*at++
		}
		start = end
	}
	return next[:len(next)-1]
}

// accumulate adds to each number all those before it.
func accumulate(numbers []uint32) {
	for i := 1; i < len(numbers); i++ {
		numbers[i] += numbers[i-1]
	}
}

// collect fills keys and ends, and returns the number of lists. Its inner loops
// have no branches: each key is written, but n moves on only if it is wanted.
func (v *inverter) collect(s *Segment) int {
	hashes, buckets := s.commonWords(), s.buckets
	entries, first := uint32(s.Entries()), s.FirstTerm
	room := int(s.Length)
	if buckets[0] > 0 {
		room += s.Positions() * 3 / 4
	}
	v.keys = reserved(v.keys[:0], room)
	v.ends = kernel.Sized(v.ends, s.Docs())
	var last uint32 // the hash of the last word that was read
	r, blank := s.NewReader(), s.blankSeparators()
	r.each(func(doc uint32) {
		n, previous := uint32(len(v.keys)), last
		keys := slices.Grow(v.keys, len(r.Entries)+len(r.Forms)+len(r.parted))
		keys = keys[:cap(keys)]
		for _, entry := range r.Entries {
			keys[n] = entry
			n += kernel.One(entry >= first)
		}
		for _, form := range r.Forms {
			hash := hashes[form]
			keys[n] = entries + buckets.of(previous, hash)
			n += previous & hash & commonBit
			previous = hash
		}
		for _, p := range r.parted {
			if buckets[0] > 0 && blank[p.separator] {
				keys[n] = s.characterBucket(s.Key(p.first)[len(Hidden):], s.Key(p.second)[len(Hidden):])
				n++
			}
		}
		v.keys = keys[:n]
		v.ends[doc] = n
		last = previous
	})
	return int(entries + buckets[0] + buckets[1])
}

// tally turns some ascending documents with repeats into docs and counts, and
// returns how many there are.
func tally(docs, counts, occurrences []uint32) int {
	n, count, last := uint32(0), uint32(0), occurrences[0]
	for _, doc := range occurrences { // repeats cannot be predicted, so there is no branch
		same := kernel.One(doc == last)
		n += 1 - same
		count = count&-same + 1 // one more if it is the same document, or else 1
		last = doc
		docs[n], counts[n] = doc, count
	}
	return int(n) + 1
}

package segment

import (
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/store"
)

// fewScans is how many scans of the stream cost as much as inverting it.
const fewScans = 24

// Postings returns the documents that hold a term.
func (s *Segment) Postings(entry uint32) postings.List {
	// In memory, a few terms are quicker to scan for than all are to invert.
	if !s.inverted.Load() && s.Plain() && int(entry) < s.Entries() && s.scans.Add(1) <= fewScans {
		return s.ScanForms(s.FormsOf(nil, entry))
	}
	l := postings.Parse(s.lists().padded(int(entry), postings.Padding), s.Docs())
	if uint64(l.Max) > s.Length+s.Words { // tables are made that long
		store.Damaged("a count is higher than its text is long")
	}
	return l
}

// Scan returns the exact counts of what find finds in the whole stream. It
// gives find whole documents, and takes positions in order.
func (t *Text) Scan(find func(start, end int) []int) postings.List {
	t.ReadAhead()
	starts, counts := t.starts.All(), make([]uint32, t.Docs())
	for first := 0; first < len(counts); {
		n := max(1, sort.Search(len(counts)-first, func(i int) bool { return starts[first+i+1] > starts[first]+1<<15 }))
		doc := first
		for _, position := range find(int(starts[first]), int(starts[first+n])) {
			for int(starts[doc+1]) <= position {
				doc++
			}
			counts[doc]++
		}
		first += n
	}
	docs, n := make([]uint32, len(counts)), uint32(0)
	for doc, count := range counts {
		docs[n], counts[n] = uint32(doc), count
		n += kernel.One(count > 0)
	}
	return postings.New(docs[:n], counts[:n], t.Docs())
}

// ScanForms returns the postings of some forms together, from the stream.
func (t *Text) ScanForms(forms []uint32) postings.List {
	pattern := NewPattern([]FormSet{NewFormSet(forms)})
	var positions []int
	return t.Scan(func(start, end int) []int {
		positions = t.FindPattern(positions[:0], &pattern, start, end)
		return positions
	})
}

// HiddenPostings returns the postings of a hidden entry's forms. Few queries
// need them, so they are not stored, but made on first use.
func (s *Segment) HiddenPostings(entry uint32) postings.List {
	list, ok := s.hidden.Load(entry)
	if !ok {
		list, _ = s.hidden.LoadOrStore(entry, s.ScanForms(s.FormsOf(nil, entry)))
	}
	return list.(postings.List)
}

// An inverter makes postings by a counting sort of every occurrence. Writing to
// tens of thousands of lists at once would miss the cache at every write, so it
// sorts in two steps: into a few hundred runs of lists, then each run by itself.
type inverter struct {
	keys         []uint32 // the list that each occurrence goes to, in the order of the text
	ends         []uint32 // where each document's keys end
	runs         []uint32 // each occurrence's list within its run, and its document
	docs, counts []uint32
}

func (v *inverter) invert(s *Segment) *Strings {
	lists := v.collect(s)
	shift := uint(min(max(bits.Len(uint(lists))-8, 0), 32-docBits))
	ends := v.partition(lists, shift)
	out := stringList{make([]uint32, 0, lists+1), make([]byte, 0, 8*lists+min(3*len(v.keys)/2, lists*s.Docs()))}
	v.docs, v.counts = sized(v.docs, s.Docs()+1), sized(v.counts, s.Docs()+1)
	next, start := make([]uint32, 1<<shift+1), uint32(0)
	for _, end := range ends {
		run, sorted := v.runs[start:end], v.keys[:end-start]
		clear(next)
		for _, item := range run {
			next[item>>docBits+1]++
		}
		accumulate(next)
		for _, item := range run {
			at := &next[item>>docBits]
			sorted[*at] = item % (1 << docBits)
			*at++
		}
		from := uint32(0)
		for _, to := range next[:min(1<<shift, lists-out.len())] {
			share := postings.DenseShare
			if out.len() >= s.Entries() {
				share = 1 // pairs are seldom scored whole, and are many
			}
			n := v.tally(sorted[from:to])
			out.bytes, from = postings.Append(out.bytes, v.docs[:n], v.counts[:n], s.Docs(), share), to
			out.end()
		}
		start = end
	}
	out.bytes = append(out.bytes, make([]byte, postings.Padding)...)
	return new(out.done())
}

// partition fills runs from keys, and returns where each run ends.
func (v *inverter) partition(lists int, shift uint) []uint32 {
	next := make([]uint32, lists>>shift+2)
	for _, key := range v.keys {
		next[key>>(shift%32)+1]++
	}
	accumulate(next)
	v.runs = sized(v.runs, len(v.keys))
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

// collect fills keys and ends, and returns the number of lists.
func (v *inverter) collect(s *Segment) int {
	hashes, buckets := s.commonWords(), s.buckets
	entries, first := uint32(s.Entries()), s.FirstTerm
	v.keys, v.ends = reserved(v.keys[:0], int(s.Length)+int(kernel.One(buckets[0] > 0))*s.Positions()*3/4), sized(v.ends, s.Docs())
	var last uint32
	r := s.NewReader()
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
			n, previous = n+previous&hash&1, hash
		}
		for _, p := range r.parted {
			if buckets[0] > 0 && strings.TrimSpace(s.Separator(p.separator)) == "" {
				keys[n] = s.bucketOf(s.Word(p.first), s.Word(p.second))
				n++
			}
		}
		v.keys, v.ends[doc], last = keys[:n], n, previous
	})
	return int(entries + buckets[0] + buckets[1])
}

// tally turns ascending documents with repeats into docs and counts, and
// returns how many there are.
func (v *inverter) tally(occurrences []uint32) int {
	if len(occurrences) == 0 {
		return 0
	}
	docs, counts := v.docs, v.counts
	n, count, last := uint32(0), uint32(0), occurrences[0]
	for _, doc := range occurrences { // no branch: repeats cannot be foreseen
		same := kernel.One(doc == last)
		n, count, last = n+1-same, count&-same+1, doc
		docs[n], counts[n] = doc, count
	}
	return int(n) + 1
}

package segment

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/index/postings"
)

// Postings hold no positions. A phrase takes its candidates from them and is
// confirmed in the stream, which is quick if one of its words is rare. For two
// common words in a row there are further lists: each such pair is hashed to a
// bucket, and a bucket has postings like a term's. Its counts can only be too
// high, so they bound a phrase's score.
const (
	// A term is common if checking its documents would cost as much as reading
	// one part in commonShare of the stream. Going to a document costs as much
	// as reading seekWords.
	commonShare = 10
	seekWords   = 400
	// There is a bucket for every bucketPostings postings of common entries.
	bucketPostings = 128
	// With fewer documents than minPairDocs, buckets would rule none out.
	minPairDocs = 16
)

// Postings returns the documents that hold a term.
func (s *Segment) Postings(entry uint32) postings.List {
	return postings.Parse(s.lists().padded(int(entry), postings.Padding), s.Docs())
}

// Common reports whether PairPostings covers an entry's words.
func (s *Segment) Common(entry uint32) bool {
	return s.Docs() >= minPairDocs && entry > 0 &&
		(entry < s.FirstTerm || s.DF(entry)*(s.Places()/s.Docs()+seekWords)*commonShare >= s.Places())
}

// PairPostings returns at least the documents in which one common word follows
// another, with at least the true counts. The words are as Bare gives them.
func (s *Segment) PairPostings(first, second string) postings.List {
	buckets := uint32(s.lists().Len() - s.Entries())
	return s.Postings(uint32(s.Entries()) + bucket(wordHash(first), wordHash(second), buckets))
}

// wordHash is never 0.
func wordHash(word string) uint32 { return uint32(xxhash.Sum64String(word)) | 1 }

func bucket(first, second, buckets uint32) uint32 {
	return uint32(uint64(first*0x9e3779b1+second) * uint64(buckets) >> 32)
}

// An inverter makes postings by a counting sort of every occurrence.
type inverter struct {
	keys         []uint32 // the list that each occurrence goes to, in the order of the text
	ends         []uint32 // where each document's keys end
	sorted       []uint32 // the document of each occurrence, list by list
	docs, counts []uint32
}

func (v *inverter) invert(s *Segment) *Strings {
	lists := v.collect(s)
	next := make([]uint32, lists+1)
	for _, key := range v.keys {
		next[key+1]++
	}
	for i := range lists {
		next[i+1] += next[i]
	}
	v.sorted = sized(v.sorted, len(v.keys))
	sorted, start := v.sorted, uint32(0)
	for doc, end := range v.ends {
		for _, key := range v.keys[start:end] {
			sorted[next[key]] = uint32(doc)
			next[key]++
		}
		start = end
	}

	out := stringList{make([]uint32, 0, lists+1), make([]byte, 0, 8*lists+min(3*len(sorted)/2, lists*s.Docs()))}
	v.docs, v.counts, start = sized(v.docs, s.Docs()+1), sized(v.counts, s.Docs()+1), 0
	share := postings.DenseShare
	for list, end := range next[:lists] {
		if list == s.Entries() {
			share = 1 // pairs are seldom scored whole, and are many
		}
		n := v.tally(sorted[start:end])
		out.bytes, start = postings.Append(out.bytes, v.docs[:n], v.counts[:n], s.Docs(), share), end
		out.end()
	}
	out.bytes = append(out.bytes, make([]byte, postings.Padding)...)
	return new(out.done())
}

// collect fills keys and ends, and returns the number of lists.
func (v *inverter) collect(s *Segment) int {
	hashes, buckets := s.commonWords()
	entries, first := uint32(s.Entries()), s.FirstTerm
	v.keys, v.ends = reserved(v.keys[:0], int(s.Length)+int(one(buckets > 0))*s.Places()*3/4), sized(v.ends, s.Docs())
	var last uint32
	r := s.NewReader()
	r.each(func(doc uint32) {
		n, previous := uint32(len(v.keys)), last
		keys := slices.Grow(v.keys, len(r.Entries)+len(r.Forms))
		keys = keys[:cap(keys)]
		for _, entry := range r.Entries {
			keys[n] = entry
			n += one(entry >= first)
		}
		for _, form := range r.Forms {
			hash := hashes[form]
			keys[n] = entries + bucket(previous, hash, buckets)
			n, previous = n+previous&hash&1, hash
		}
		v.keys, v.ends[doc], last = keys[:n], n, previous
	})
	return int(entries + buckets)
}

// commonWords returns the hash of each common form's word, with 0 for other
// forms, and how many buckets their pairs need.
func (s *Segment) commonWords() (hashes []uint32, buckets uint32) {
	hashes = make([]uint32, s.FormCount())
	held := 0
	for entry := range uint32(s.Entries()) {
		if s.Common(entry) {
			held += s.DF(entry) + 1
		}
	}
	for form := uint32(FirstForm); int(form) < len(hashes); form++ {
		if s.Common(s.EntryOf(form)) {
			hashes[form] = wordHash(s.Word(form))
		}
	}
	return hashes, uint32((held + bucketPostings - 1) / bucketPostings)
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
		same := one(doc == last)
		n, count, last = n+1-same, count&-same+1, doc
		docs[n], counts[n] = doc, count
	}
	return int(n) + 1
}

package segment

import (
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/postings"
)

// Postings hold no positions. A phrase takes its candidates from them and is
// confirmed in the stream, which is quick if one of its words is rare. For two
// common words in a row there are further lists: each such pair is hashed to a
// bucket, and a bucket has postings like a term's. Its counts can only be too
// high, so they bound a phrase's score. Characters of a script without spaces
// make terms in pairs, so only two with white space between go to a bucket.
const (
	// A term is common if checking its documents would cost as much as reading
	// one part in commonShare of the stream. Going to a document costs as much
	// as reading seekWords.
	commonShare = 10
	seekWords   = 250
	// A bucket holds about one document in bucketShare. A fuller one would take
	// fewer bits for each posting, but give more false candidates. Most of those are
	// ruled out by the postings of the pair's terms. Dropped words have none, so
	// their buckets are smaller, and hold at most droppedPostings.
	bucketShare     = 24
	droppedPostings = 512
	// There are further buckets for characters with white space between. Most are left
	// empty, and then the pair's own postings are exact. Where many characters are parted
	// so, there is only one for every positionsPerBucket.
	bucketsPerSpace    = 8
	positionsPerBucket = 16
	// With fewer documents than minPairDocs, buckets would rule none out.
	minPairDocs = 16
)

// buckets says how many there are for pairs of dropped words, and for the rest.
type buckets [2]uint32

// HasPairs reports whether PairPostings covers an entry's words.
func (s *Segment) HasPairs(entry uint32) bool {
	if s.Docs() < minPairDocs || entry == 0 {
		return false
	}
	if entry < s.FirstTerm {
		return true
	}
	return s.ReadingCost(entry)*commonShare >= s.Positions()
}

// ReadingCost returns about how many words take as long to read as the documents with an entry.
func (s *Segment) ReadingCost(entry uint32) int {
	return s.DF(entry) * (s.Positions()/s.Docs() + seekWords)
}

// PairPostings returns lists that together have at least the documents in which
// one common word follows another, with at least the true counts. The words are
// as TrimPossessive gives them. tight says that they are characters with no
// punctuation between. It returns no lists if it knows of none.
func (s *Segment) PairPostings(first, second string, tight bool) []postings.List {
	if tight {
		pair, ok := s.CharacterPair(first, second)
		if !ok {
			return nil
		}
		return []postings.List{pair.Spaced, pair.Joined}
	}
	if s.Special&character != 0 && (s.isCharacter(first) || s.isCharacter(second)) {
		return nil
	}
	return []postings.List{s.Postings(s.bucketOf(first, second))}
}

// A CharacterPair says where one character follows another with no punctuation between.
type CharacterPair struct {
	// Entry is the term that they make, or 0, and Joined is its postings.
	Entry  uint32
	Joined postings.List
	// Spaced has at least the documents where white space parts them, with at least
	// the true counts.
	Spaced postings.List
}

// CharacterPair returns the lists for two characters, and reports whether there are such lists.
func (s *Segment) CharacterPair(first, second string) (pair CharacterPair, ok bool) {
	if s.Docs() < minPairDocs {
		return pair, false
	}
	pair.Entry = s.findBigram(joinHalves(halfOf(first), halfOf(second)))
	if pair.Entry == 0 {
		pair.Entry = s.Find(PairKey(s.analyzer, first+second))
	}
	switch {
	case pair.Entry >= s.FirstTerm:
		pair.Joined = s.Postings(pair.Entry)
	case pair.Entry > 0: // the pair is a stop word
		return pair, false
	}
	pair.Spaced = s.Postings(s.characterBucket(first, second))
	return pair, true
}

// characterBucket is bucketOf for two characters, which count as dropped words.
func (s *Segment) characterBucket(first, second string) uint32 {
	return uint32(s.Entries()) + s.buckets.of(droppedHash(first), droppedHash(second))
}

// blankSeparators returns whether each separator is only white space. It returns
// nil if there are no characters for them to part.
func (s *Segment) blankSeparators() (blank []bool) {
	for i := 0; i < s.SeparatorCount() && s.Special&character != 0; i++ {
		blank = append(blank, strings.TrimSpace(s.Separator(uint32(i))) == "")
	}
	return blank
}

func (s *Segment) isCharacter(word string) bool { return s.analyzer.Kind(word) == analysis.Character }

// bucketOf returns the number of the list that a pair of words goes to.
func (s *Segment) bucketOf(first, second string) uint32 {
	return uint32(s.Entries()) + s.buckets.of(s.wordHash(first), s.wordHash(second))
}

// The lowest bits of a word's hash say what kind of word it is.
const (
	commonBit = 1 // always set, so that 0 can stand for a word that is not common
	keptBit   = 2 // set unless the word is dropped
)

func droppedHash(word string) uint32 { return hashKey(word)&^keptBit | commonBit }

func (s *Segment) wordHash(word string) uint32 {
	hash := droppedHash(word)
	if s.analyzer.Kind(word) == analysis.Kept {
		hash |= keptBit
	}
	return hash
}

// of returns the bucket for two words' hashes.
func (b *buckets) of(first, second uint32) uint32 {
	kind := (first | second) & keptBit / keptBit
	hash := first*0x9e3779b1 + second
	return b[0]*kind + uint32(uint64(hash)*uint64(b[kind])>>32)
}

// countBuckets guesses how many pairs of each kind there are, and makes room. spaced is
// how often only white space parts two characters.
func (s *Segment) countBuckets(spaced int) buckets {
	if s.Docs() < minPairDocs {
		return buckets{}
	}
	dropped, others := s.Words-min(s.Length, s.Words), 0
	for entry := s.FirstTerm; int(entry) < s.Entries(); entry++ {
		if s.HasPairs(entry) && !s.IsBigram(entry) {
			others += s.DF(entry)
		}
	}
	forCharacters := min(bucketsPerSpace*spaced, s.Positions()/positionsPerBucket)
	size := max(s.Docs()/bucketShare, 32)
	droppedPairs := uint32(dropped * dropped / (s.Words + 1))
	otherPairs := 3 * others / 2
	return buckets{
		droppedPairs/uint32(min(size, droppedPostings)) + uint32(forCharacters) + 1,
		uint32(otherPairs/size) + 1,
	}
}

// commonWords returns the hash of each common form's word, and 0 for characters
// and other forms.
func (s *Segment) commonWords() []uint32 {
	hashes := make([]uint32, s.FormCount())
	for form := uint32(FirstForm); int(form) < len(hashes); form++ {
		if s.HasPairs(s.EntryOf(form)) && s.codes.At(int(form))&character == 0 {
			hashes[form] = s.wordHash(s.Word(form))
		}
	}
	return hashes
}

package analysis

import (
	"math/bits"
	"unicode/utf8"
)

// This file is the fast path of every word rule, for ASCII and the common letters of
// the Latin and Cyrillic alphabets. A loop over bytes is slow because the processor
// cannot predict where each word ends.
// So 64 bytes at a time are turned into bit masks, one bit a byte, and words
// start and end where the mask of letters and digits changes. The fast path
// stops at the first byte that it cannot decide, such as an apostrophe between
// two letters, and Split gives that word to the full rule.

const blockSize = 64

// The roles that a byte can have.
const (
	wordByte   = iota // always part of a form
	infixByte         // may join the word bytes on both sides of it
	hyphenByte        // may join a word to one on the next line
	oddByte           // needs the full rule, as does all else that is not ASCII
	roles
)

// A byteTable holds the roles of bytes under one rule, in two layouts.
type byteTable struct {
	// nibbles[role][b&15] has bit b>>4 set, for vector lookups. ASCII only.
	nibbles [roles][16]byte
	// planes[b] has bit 16×role set, so that shifting and adding gathers the
	// masks of 16 bytes at once.
	planes [256]uint64
}

func (t *byteTable) fill(rule Rule) {
	set := func(role int, bytes string) {
		for _, b := range []byte(bytes) {
			t.nibbles[role][b&15] |= 1 << (b >> 4)
			t.planes[b] |= 1 << (16 * role)
		}
	}
	for b := utf8.RuneSelf; b < len(t.planes); b++ {
		t.planes[b] = 1 << (16 * oddByte)
	}
	set(wordByte, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
	switch rule {
	case Unicode:
		set(infixByte, "'`.,:_")
		set(hyphenByte, "-=")
		set(oddByte, "+#@$%/")
	case UAX29:
		set(infixByte, "'.,:;")
		set(oddByte, "_")
	case Simple:
		set(wordByte, "_")
	case Hyphens:
		set(wordByte, "-")
	}
}

// splitPlain appends forms until spans is full, the text ends, or the next
// form needs the full rule.
func (t *byteTable) splitPlain(spans []Span, text string, from int) ([]Span, int) {
	for more := true; more && from < len(text); {
		spans, from, more = t.splitVector(spans, text, from)
		if more {
			spans, from, more = t.splitBlock(spans, text, from)
		}
	}
	return spans, min(from, len(text))
}

// splitBlock appends the forms that are certain in the next block, and reports
// whether the fast path can go on.
func (t *byteTable) splitBlock(spans []Span, text string, from int) ([]Span, int, bool) {
	var block [blockSize]byte // past the end of the text, zeros separate
	copy(block[:], text[from:])
	word, infix, hyphen, odd := t.classify(&block)
	if odd != 0 {
		letters := twoByteLetters(&block)
		word, odd = word|letters, odd&^letters
	}
	afterWord := word << 1
	odd |= afterWord & infix & ((word | odd) >> 1)      // as in can't and 3.5
	odd |= afterWord & hyphen &^ ((word | hyphen) >> 1) // as at the end of a line

	// The last byte is in doubt too, as what follows it is unknown.
	sure := bits.TrailingZeros64(odd | 1<<(blockSize-1))
	starts := word &^ afterWord
	ends := afterWord &^ word & (1<<sure - 1)
	n := bits.OnesCount64(ends)
	room := cap(spans) - len(spans)
	found := spans[len(spans) : len(spans)+min(n, room)]
	for i := range found {
		found[i] = Span{uint32(from + bits.TrailingZeros64(starts)), uint32(from + bits.TrailingZeros64(ends))}
		starts &= starts - 1 // clears the lowest bit
		ends &= ends - 1
	}
	step := bits.TrailingZeros64(starts | 1<<sure)
	more := sure == blockSize-1 && step > 0 && n < room
	return spans[:len(spans)+len(found)], from + step, more
}

// startsLetter reports whether every two-byte character that starts with b, but for × and ÷,
// is a letter: U+00C0 to U+027F, and U+0400 to U+047F.
func startsLetter(b byte) bool { return 0xc3 <= b && b <= 0xc9 || b == 0xd0 || b == 0xd1 }

// twoByteLetters returns a mask of both bytes of each such letter.
func twoByteLetters(block *[blockSize]byte) (mask uint64) {
	for i, second := range block[1:] {
		isSign := block[i] == "×"[0] && (second == "×"[1] || second == "÷"[1])
		if startsLetter(block[i]) && !utf8.RuneStart(second) && !isSign {
			mask |= 3 << i
		}
	}
	return mask
}

// classify returns a mask for each role, with bit i for block[i].
func (t *byteTable) classify(block *[blockSize]byte) (word, infix, hyphen, odd uint64) {
	a, b := t.gather((*[16]byte)(block[:])), t.gather((*[16]byte)(block[16:]))
	c, d := t.gather((*[16]byte)(block[32:])), t.gather((*[16]byte)(block[48:]))
	// Each of a, b, c and d has four roles for 16 bytes. Regroup them, so that
	// each result has one role for all 64 bytes.
	const even, low = 0x0000ffff0000ffff, 0xffffffff
	ab0, ab1 := a&even|b&even<<16, a>>16&even|b&^even
	cd0, cd1 := c&even|d&even<<16, c>>16&even|d&^even
	return ab0&low | cd0<<32, ab1&low | cd1<<32, ab0>>32 | cd0&^low, ab1>>32 | cd1&^low
}

// gather returns the masks of 16 bytes for all four roles, 16 bits to a role.
func (t *byteTable) gather(b *[16]byte) uint64 {
	p := &t.planes
	return p[b[0]] + p[b[1]]*2 + p[b[2]]*4 + p[b[3]]*8 +
		(p[b[4]]+p[b[5]]*2+p[b[6]]*4+p[b[7]]*8)<<4 +
		(p[b[8]]+p[b[9]]*2+p[b[10]]*4+p[b[11]]*8)<<8 +
		(p[b[12]]+p[b[13]]*2+p[b[14]]*4+p[b[15]]*8)<<12
}

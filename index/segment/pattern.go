package segment

import (
	"slices"
	"strings"

	"github.com/salient-search/salient/index/kernel"
)

// TrimPossessive returns a word as phrases compare it: without a final 's.
func TrimPossessive(word string) string {
	if bare := strings.TrimSuffix(word, "'s"); bare != "" {
		return bare
	}
	return word
}

// Word returns a form as phrases compare it.
func (s *Segment) Word(form uint32) string { return TrimPossessive(s.analyzer.Normalize(s.Form(form))) }

// A FormSet is a set of a segment's forms. The zero value is empty.
type FormSet struct {
	Forms []uint32 // ascending
	bits  []uint64 // a word of zeros for the forms out of range, and then a bit for each from Forms[0] on
}

// NewFormSet returns the set of the given forms, which it sorts and keeps.
func NewFormSet(forms []uint32) FormSet {
	if len(forms) == 0 {
		return FormSet{}
	}
	slices.Sort(forms)
	forms = slices.Compact(forms)
	bits := make([]uint64, (forms[len(forms)-1]-forms[0])/64+2)
	for _, form := range forms {
		i := form - forms[0]
		bits[i/64+1] |= 1 << (i % 64)
	}
	return FormSet{forms, bits}
}

// AllForms returns the set of every form that is a word.
func (s *Segment) AllForms() FormSet {
	forms := make([]uint32, max(s.FormCount()-FirstForm, 0))
	for i := range forms {
		forms[i] = FirstForm + uint32(i)
	}
	return NewFormSet(forms)
}

// Has reports whether the set holds a form.
func (s *FormSet) Has(form uint32) bool {
	if len(s.Forms) == 0 {
		return false
	}
	i := form - s.Forms[0]
	// Whether a form lies in the range cannot be predicted, so one outside reads word 0, with no branch.
	inRange := kernel.One(int(i/64) < len(s.bits)-1)
	word := (i/64 + 1) * inRange
	return s.bits[word]>>(i%64)&1 != 0
}

// codes returns two ranges of the stream's codes that together cover the set. It
// is split at its widest gap, since a rare form such as "I's" lies far from "I"
// and "i", and one range would take in all the words between.
func (s *FormSet) codes() kernel.Codes {
	cut, widest := 0, uint16(0)
	for i, form := range s.Forms[1:] {
		gap := code(form) - code(s.Forms[i])
		if gap > widest {
			cut, widest = i+1, gap
		}
	}
	return kernel.Codes{rangeOf(s.Forms[:max(cut, 1)]), rangeOf(s.Forms[cut:])}
}

func code(form uint32) uint16 { return codeOf[uint16](form) }

func rangeOf(forms []uint32) kernel.Range {
	return kernel.Range{Low: code(forms[0]), Width: code(forms[len(forms)-1]) - code(forms[0])}
}

// A Pattern is a sequence of words to find in the stream.
type Pattern struct {
	words []FormSet
	// The search looks for the two rarest words, at many positions at once, and
	// then checks the others. These are their indexes in words, and their codes.
	first, second int
	a, b          kernel.Codes
}

// NewPattern returns the pattern of one form from each set, in order. No set
// may be empty.
func NewPattern(words []FormSet) Pattern {
	// Forms are numbered from the commonest, so a higher number is a rarer word.
	p := Pattern{words: words}
	for i := range words {
		if words[i].Forms[0] > words[p.first].Forms[0] {
			p.first, p.second = i, p.first
		} else if p.second == p.first || words[i].Forms[0] > words[p.second].Forms[0] {
			p.second = i
		}
	}
	p.a, p.b = words[p.first].codes(), words[p.second].codes()
	return p
}

// Len returns the number of words.
func (p *Pattern) Len() int { return len(p.words) }

// scattered reports whether the pattern is one word whose forms lie so far apart,
// as a wildcard's do, that its ranges of codes would rule few positions out.
func (p *Pattern) scattered() bool {
	return len(p.words) == 1 && int(p.a[0].Width)+int(p.a[1].Width) > 4*len(p.words[0].Forms)+64
}

// FindPattern appends each position at which p starts, among those from start up to end.
func (t *Text) FindPattern(positions []int, p *Pattern, start, end int) []int {
	n := end - start - len(p.words) + 1
	if n <= 0 {
		return positions
	}
	t.countScan(n)
	stream := t.words.codes.Slice(start, end)
	if p.scattered() {
		only := &p.words[0]
		for i, code := range stream {
			if only.Has(t.words.widen(code, start+i)) {
				positions = append(positions, start+i)
			}
		}
		return positions
	}
	first, second := stream[p.first:][:n], stream[p.second:][:n]
next:
	for i := 0; i < n; i++ {
		i += kernel.NextPair(first[i:], second[i:], &p.a, &p.b)
		if i == n {
			break
		}
		for j := range p.words {
			if !p.words[j].Has(t.words.widen(stream[i+j], start+i+j)) {
				continue next
			}
		}
		positions = append(positions, start+i)
	}
	return positions
}

package analysis

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// A Span is where a form lies in a text, in bytes. It is not for users.
type Span struct{ Start, End uint32 }

// Split appends to spans the next forms of text, starting at byte from, and
// returns where to go on: len(text) when it is done. It never grows spans, and
// is fastest with room for 64 or more. Any bytes are safe, but the text must be
// shorter than 4 GiB.
func (a *Analyzer) Split(spans []Span, text string, from int) ([]Span, int) {
	for from < len(text) && len(spans) < cap(spans) {
		before := len(spans)
		spans, from = a.bytes.splitPlain(spans, text, from)
		// The fast path cuts at every hyphen, but what stopped it may be the @ of
		// mary-ann@example.org. So the full rule takes the hyphenated words again.
		for stop := from; len(spans) > before; spans = spans[:len(spans)-1] {
			last := spans[len(spans)-1]
			if int(last.End)+1 != from || text[last.End] != '-' || stop-int(last.Start) > maxMailbox+1 {
				break
			}
			from = int(last.Start)
		}
		// After a form in a script that the fast path lacks, the next is likely to be in
		// the same one. So keep to the full rule until the script changes.
		for len(spans) < cap(spans) {
			start, end := a.opts.Words.next(text, from)
			from = end
			if start == end {
				break
			}
			spans = append(spans, Span{uint32(start), uint32(end)})
			if text[start] < utf8.RuneSelf || startsLetter(text[start]) {
				break
			}
		}
	}
	return spans, from
}

// next returns the first form at or after text[i], where i is not inside a
// form. If there is none, both results are len(text).
func (r Rule) next(text string, i int) (start, end int) {
	switch r {
	case UAX29:
		return nextSegment(text, i)
	case Simple:
		return nextRun(text, i, inSimple)
	case Hyphens:
		return nextRun(text, i, inHyphens)
	}
	return nextForm(text, i)
}

// Forms yields the start and end of each form of text.
func (a *Analyzer) Forms(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var room [64]Span
		for from := 0; from < len(text); {
			var spans []Span
			spans, from = a.Split(room[:0], text, from)
			for _, s := range spans {
				if !yield(int(s.Start), int(s.End)) {
					return
				}
			}
		}
	}
}

// inSimple is the \w of Python's regular expressions.
func inSimple(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func inHyphens(r rune) bool {
	return r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) || classOf(r) == mark
}

// nextRun is [Rule.next] for a rule whose forms are runs of certain characters.
func nextRun(text string, i int, in func(rune) bool) (start, end int) {
	start = strings.IndexFunc(text[i:], in)
	if start < 0 {
		return len(text), len(text)
	}
	start += i
	return start, len(text) - len(strings.TrimLeftFunc(text[start:], in))
}

// nextSegment is [Rule.next] for the UAX29 rule, which cuts all of a text into
// segments. Those of spaces, punctuation and symbols are not forms, but
// as in ICU a run of underscores is one.
func nextSegment(text string, i int) (start, end int) {
	for segments := words.FromString(text[i:]); segments.Next(); {
		s := segments.Value()
		r, size := utf8.DecodeRuneInString(s)
		c := classOf(r)
		isWord := c == letter || c == spaceless || r == 'ʼ' || r == tatweel || unicode.IsDigit(r)
		if isWord || len(s) > size && unicode.Is(unicode.Pc, r) {
			return i + segments.Start(), i + segments.End()
		}
	}
	return len(text), len(text)
}

package marks

import (
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

// A passage is found as the W3C's Web Annotation model has it, by its words and those
// on each side. All three are squeezed, so that it survives a new wrapping of lines.

// These are in bytes.
const (
	// Each side starts at leastContext, and grows until it tells the passage from its repeats.
	leastContext = 40
	mostContext  = 640
	// A passage of longPassage is taken for itself even if both sides have been edited.
	longPassage = 120
	// leastStray is how much must match, sides included, to find a passage in another document.
	leastStray   = 60
	openingBytes = 100
)

// A text is a document, made ready for finding passages.
type text struct {
	corpus.Document
	number      int
	fingerprint fingerprint
	squeezed    string
	shifts      []shift
}

// A shift says that from a byte of the squeezed text on, the original is so many bytes further.
type shift struct{ from, by int }

func newText(number int, d corpus.Document) *text {
	t := &text{Document: d, number: number}
	t.squeezed = squeezeTelling(d.Text, func(s shift) { t.shifts = append(t.shifts, s) })
	return t
}

// squeeze trims a text, and makes one space of each run of spaces and control characters.
func squeeze(s string) string { return squeezeTelling(s, func(shift) {}) }

func squeezeTelling(s string, tell func(shift)) string {
	var out strings.Builder
	out.Grow(len(s))
	by := 0
	for start := 0; start < len(s); {
		length := strings.IndexFunc(s[start:], isBlank)
		if length == 0 {
			_, size := utf8.DecodeRuneInString(s[start:])
			start += size
			continue
		} else if length < 0 {
			length = len(s) - start
		}
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		if start-out.Len() != by {
			by = start - out.Len()
			tell(shift{out.Len(), by})
		}
		out.WriteString(s[start : start+length])
		start += length
	}
	return out.String()
}

func isBlank(r rune) bool {
	return r <= ' ' || r >= 0x7f && (unicode.IsSpace(r) || unicode.IsControl(r))
}

// original returns the byte of the text that a byte of a squeezed word came from.
func (t *text) original(at int) int {
	passed := sort.Search(len(t.shifts), func(i int) bool { return t.shifts[i].from > at })
	if passed == 0 {
		return at
	}
	return at + t.shifts[passed-1].by
}

// An occurrence is a passage's bytes in the squeezed text, and all that is on each side of them.
type occurrence struct {
	start, end    int
	before, after string
}

func (t *text) occurrences(passage string) iter.Seq[occurrence] {
	return func(yield func(occurrence) bool) {
		for from := 0; ; {
			i := strings.Index(t.squeezed[from:], passage)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(passage)
			before, after := strings.TrimSuffix(t.squeezed[:start], " "), strings.TrimPrefix(t.squeezed[end:], " ")
			if !yield(occurrence{start, end, before, after}) {
				return
			}
			from = start + 1
		}
	}
}

// sides counts those that are as an anchor has them. An empty one is the edge of the text.
func (o *occurrence) sides(a *anchor) int {
	return count(
		strings.HasSuffix(o.before, a.before) && (a.before != "" || o.before == ""),
		strings.HasPrefix(o.after, a.after) && (a.after != "" || o.after == ""),
	)
}

// locate finds an anchor in the text that is known to be its own, and that may have been edited.
func (t *text) locate(a anchor, edited bool) place {
	if a.passage == "" {
		opening := anchor{doc: t.ID, fingerprint: t.fingerprint.String(), after: head(t.squeezed, openingBytes)}
		return place{anchor: opening}
	}
	hasSides := a.before != "" || a.after != ""
	var best []occurrence
	bestSides := 0
	for o := range t.occurrences(a.passage) {
		sides := 0
		if hasSides || edited {
			sides = o.sides(&a)
		}
		if sides > bestSides {
			best, bestSides = nil, sides
		}
		if sides == bestSides {
			best = append(best, o)
		}
	}
	if len(best) == 0 || edited && (len(best) > 1 || bestSides == 0 && len(a.passage) < longPassage) {
		return place{anchor: a, lost: true}
	}
	return t.placeOf(t.nearest(best, a.offset))
}

// nearest returns the occurrence that is closest to an offset in the file.
func (t *text) nearest(all []occurrence, offset int) occurrence {
	if len(all) == 1 {
		return all[0]
	}
	wanted, characters := len(t.Text), t.Place.Offset
	for at := range t.Text {
		if characters >= offset {
			wanted = at
			break
		}
		characters++
	}
	distance := func(o occurrence) int { return max(t.original(o.start)-wanted, wanted-t.original(o.start)) }
	nearest := all[0]
	for _, o := range all {
		if distance(o) < distance(nearest) {
			nearest = o
		}
	}
	return nearest
}

// locateStray returns up to two places where an anchor's passage stands between the
// same words. If its file was split anew, a side may end sooner or later than it did.
func (t *text) locateStray(a anchor, splitAnew bool) (places []place) {
	for o := range t.occurrences(a.passage) {
		before, after := min(len(a.before), len(o.before)), min(len(a.after), len(o.after))
		agrees := o.before[len(o.before)-before:] == a.before[len(a.before)-before:] && o.after[:after] == a.after[:after]
		surrounded := a.before != "" && a.after != "" && o.sides(&a) == 2
		if agrees && (surrounded || splitAnew) && before+len(a.passage)+after >= leastStray {
			places = append(places, t.placeOf(o))
		}
		if len(places) == 2 {
			break
		}
	}
	return places
}

// placeOf returns an occurrence's place in its file, and an anchor for it.
func (t *text) placeOf(o occurrence) place {
	start, end := t.original(o.start), t.original(o.end-1)+1
	at := query.PlaceAfter(t.Place, t.Text[:start])
	passage := strings.Clone(t.squeezed[o.start:o.end])
	a := anchor{doc: t.ID, fingerprint: t.fingerprint.String(), passage: passage, offset: at.Offset}
	a.before = tail(o.before, t.contextFor(func(n int) string { return t.squeezed[max(o.start-n, 0):o.end] }))
	a.after = head(o.after, t.contextFor(func(n int) string { return t.squeezed[o.start:min(o.end+n, len(t.squeezed))] }))
	return place{anchor: a, at: at.WithTime(t.Cues), length: utf8.RuneCountInString(t.Text[start:end])}
}

// contextFor returns how many bytes of one side make a passage occur only once. If
// none do it is 0, since that side could lead to a repeat once the passage is cut.
func (t *text) contextFor(withSide func(bytes int) string) int {
	for n := leastContext; n <= mostContext; n *= 2 {
		if strings.Count(t.squeezed, withSide(n)) == 1 {
			return n
		}
	}
	return 0
}

// head and tail return at least n bytes from one end of a text, in whole characters.
func head(s string, n int) string {
	for n > 0 && n < len(s) && (!utf8.RuneStart(s[n]) || s[n-1] == ' ') {
		n++
	}
	return strings.Clone(s[:min(n, len(s))])
}

func tail(s string, n int) string {
	start := max(len(s)-n, 0)
	for start > 0 && start < len(s) && (!utf8.RuneStart(s[start]) || s[start] == ' ') {
		start--
	}
	return strings.Clone(s[start:])
}

package segment

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/salient-search/salient/index/parallel"
)

// A Dictionary has each distinct word of a corpus once, with the forms that spell it in
// every segment. So a word, a wildcard or a fuzzy word is looked up once, and not once for
// each segment. It is made in memory, and is safe for concurrent use.
type Dictionary struct {
	words  interner
	starts []uint32 // by word, where its forms start; then the end
	forms  []FormRef
	shapes []shape
	// The words, by their first three characters and by the letters that they have.
	byStart, byLetters func() *wordTable
}

// A FormRef names one form of one segment. They sort by segment, and then by form.
type FormRef uint64

// RefTo returns the name of a form.
func RefTo(seg int, form uint32) FormRef { return FormRef(seg)<<32 | FormRef(form) }

// Seg returns the number of the form's segment.
func (r FormRef) Seg() int { return int(r >> 32) }

// Form returns the form's number there.
func (r FormRef) Form() uint32 { return uint32(r) }

// NewDictionary returns the dictionary of some segments, or nil if it is cancelled.
func NewDictionary(ctx context.Context, segs []*Segment) *Dictionary {
	d := new(Dictionary)
	d.words.reset()
	var mu sync.Mutex
	number := func(ids []uint32, words []string) []uint32 {
		mu.Lock()
		defer mu.Unlock()
		d.words.prefetch(words)
		for _, word := range words {
			ids = append(ids, d.words.intern(word))
		}
		return ids
	}
	wordsOfForms := parallel.Map(len(segs), func(seg int) (ids []uint32) {
		ids = make([]uint32, 0, segs[seg].FormCount())
		for words := range segs[seg].wordBatches() {
			if ctx.Err() != nil {
				break
			}
			ids = number(ids, words)
		}
		return ids
	})
	if ctx.Err() != nil {
		return nil
	}
	d.groupForms(wordsOfForms)
	d.shapes = make([]shape, d.words.len())
	for id := range d.shapes {
		d.shapes[id] = shapeOf(d.words.at(uint32(id)))
	}
	d.byStart = sync.OnceValue(d.tableByStart)
	d.byLetters = sync.OnceValue(d.tableByLetters)
	return d
}

// wordBatches yields the word of each form from FirstForm on, a few at a time.
func (s *Segment) wordBatches() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		words := make([]string, 0, 256)
		for _, form := range s.EachForm() {
			words = append(words, s.analyzer.Normalize(form))
			if len(words) < cap(words) {
				continue
			}
			if !yield(words) {
				return
			}
			words = words[:0]
		}
		yield(words)
	}
}

// groupForms is a counting sort of all forms by their words.
func (d *Dictionary) groupForms(wordsOfForms [][]uint32) {
	d.starts = make([]uint32, d.words.len()+1)
	for _, ids := range wordsOfForms {
		for _, id := range ids {
			d.starts[id]++
		}
	}
	accumulate(d.starts)
	d.forms = make([]FormRef, d.starts[d.words.len()])
	for seg, ids := range wordsOfForms {
		for i, id := range ids {
			d.starts[id]--
			d.forms[d.starts[id]] = RefTo(seg, FirstForm+uint32(i))
		}
	}
}

// FormsOfWord returns, in order, the forms whose Word is the given one.
func (d *Dictionary) FormsOfWord(word string) (forms []FormRef) {
	for _, spelled := range [...]string{word, word + "'s"} {
		if id, ok := d.words.find(spelled); ok && TrimPossessive(spelled) == word {
			forms = append(forms, d.formsOf(id)...)
		}
	}
	slices.Sort(forms)
	return forms
}

func (d *Dictionary) formsOf(id uint32) []FormRef { return d.forms[d.starts[id]:d.starts[id+1]] }

// EachForm yields each form that is a word, with its number.
func (t *Text) EachForm() iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		forms := t.forms.table(true)
		for form := uint32(FirstForm); int(form) < t.forms.Len(); form++ {
			if !yield(form, view(forms.at(form))) {
				return
			}
		}
	}
}

// FormBytes returns the bytes in all the forms.
func (t *Text) FormBytes() int { return t.forms.bytes.Len() }

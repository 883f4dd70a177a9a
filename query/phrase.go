package query

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/syntax"
)

// A wordFinder finds the forms that a word of a phrase stands for.
type wordFinder struct {
	syntax.Word
	keys      []string // of the entries that its forms belong to, if known
	spellings *[]string
	judged    []judgedForm
	early     bool // a wildcard that is found without a Spelling
}

// fewWildcards is how many are asked before it is worth making Spellings.
const fewWildcards = 4

type judgedForm struct {
	text string
	fits bool
}

// isWritten reports whether a form is the finder's very word. Every segment has
// much the same forms, and normalising one that is not ASCII takes a while.
func (f *wordFinder) isWritten(s *segment.Segment, form uint32) bool {
	const most = 64
	text := s.Form(form)
	if i := slices.IndexFunc(f.judged, func(j judgedForm) bool { return j.text == text }); i >= 0 {
		return f.judged[i].fits
	}
	fits := s.Word(form) == f.Text
	if len(f.judged) < most && text[0] >= utf8.RuneSelf {
		f.judged = append(f.judged, judgedForm{text, fits})
	}
	return fits
}

func (p *plan) newWordFinder(w syntax.Word, spellings *[]string) wordFinder {
	f := wordFinder{Word: w, spellings: spellings}
	switch w.Match {
	case syntax.Exact:
		f.keys = slices.Compact([]string{p.keyOf(w.Text), p.keyOf(w.Text + "'s")})
	case syntax.Inflected:
		f.keys = []string{w.Key}
	case syntax.Wildcard:
		first := rune(w.Text[0])
		f.early = first < utf8.RuneSelf && unicode.IsLetter(first) && p.wildcards.Add(1) <= fewWildcards
		if !f.early {
			p.spell()
		}
	case syntax.Fuzzy:
		p.spell()
	}
	return f
}

// keyOf is segment.KeyOf, with the index's stems.
func (c *Corpus) keyOf(word string) string { return segment.KeyOf(c.analyzer, c.ix, word) }

// A foundWord is what a wordFinder finds in one segment.
type foundWord struct {
	forms   segment.FormSet
	entries []uint32 // ascending, so hidden ones come first
}

func (f *wordFinder) in(s *segment.Segment) foundWord {
	var forms []uint32
	for _, key := range f.keys {
		if entry := s.Find(key); entry != 0 {
			forms = s.FormsOf(forms, entry)
		}
	}
	switch f.Match {
	case syntax.Exact:
		forms = slices.DeleteFunc(forms, func(form uint32) bool { return !f.isWritten(s, form) })
	case syntax.Wildcard:
		for form, word := range f.fitting(s) {
			if matchGlob(f.Text, word) {
				forms = append(forms, form)
			}
		}
	case syntax.Fuzzy:
		want := []rune(f.Text)
		for form, word := range s.Spelling().Near(f.Text, f.Edits) {
			if word == f.Text || len(want) <= maxFuzzy && edits(want, word, f.Edits) <= f.Edits {
				forms, *f.spellings = append(forms, form), append(*f.spellings, word)
			}
		}
	}
	entries := make([]uint32, len(forms))
	for i, form := range forms {
		entries[i] = s.EntryOf(form)
	}
	slices.Sort(entries)
	return foundWord{segment.NewFormSet(forms), slices.Compact(entries)}
}

// fitting yields at least the forms that fit a wildcard, and their words.
func (f *wordFinder) fitting(s *segment.Segment) iter.Seq2[uint32, string] {
	if f.early {
		return s.Starting(f.Text[0])
	}
	return s.Spelling().Fitting(strings.Split(f.Text, "*"))
}

// A pattern is a phrase in one segment.
type pattern struct {
	segment.Pattern
	tight []int // its words that no punctuation may follow
}

func newPattern(sets []segment.FormSet, phrase []wordFinder) pattern {
	pat := pattern{Pattern: segment.NewPattern(sets)}
	for i := range phrase {
		if phrase[i].Tight {
			pat.tight = append(pat.tight, i-1)
		}
	}
	return pat
}

// findPattern appends to the plan's spans the places of a pattern.
func (p *plan) findPattern(s *segment.Segment, pat *pattern, start, end int) {
	p.places = s.FindPattern(p.places[:0], &pat.Pattern, start, end)
	for _, place := range p.places {
		if pat.tight != nil {
			p.forms = s.Separators(p.forms, place, place+pat.Len())
			if slices.ContainsFunc(pat.tight, func(i int) bool { return gapOf(s.Separator(p.forms[i])) != spaced }) {
				continue
			}
		}
		p.spans = append(p.spans, segment.Span{Start: place, End: place + pat.Len()})
	}
}

// bindPhrase binds a clause of words as written.
func (p *plan) bindPhrase(c *clause, seg int, phrases [][]wordFinder) {
	s, b := p.ix.Segments()[seg], &c.in[seg]
	var lists []postings.List
	unbounded := false
phrases:
	for _, phrase := range phrases {
		found, sets := make([]foundWord, len(phrase)), make([]segment.FormSet, len(phrase))
		for i := range phrase {
			if found[i] = phrase[i].in(s); len(found[i].entries) == 0 {
				continue phrases
			}
			sets[i] = found[i].forms
		}
		if c.Near >= 0 {
			rarest := slices.MaxFunc(sets, func(a, b segment.FormSet) int { return cmp.Compare(a.Forms[0], b.Forms[0]) })
			b.near, b.patterns = sets, []pattern{newPattern([]segment.FormSet{rarest}, nil)}
		} else {
			b.patterns = append(b.patterns, newPattern(sets, phrase))
		}
		if len(phrases) == 1 && len(phrase) == 1 {
			b.list, b.loose = p.countForms(s, found[0]), c.Title
			return
		}
		if bounds := p.bounds(s, phrase, found, c.Near < 0); len(bounds) > 0 {
			lists = append(lists, p.intersect(s, bounds))
		} else {
			unbounded = true
		}
	}
	if unbounded {
		b.loose = c.Title
		b.list = s.Scan(func(start, end int) []int {
			spans := p.find(c, seg, start, end)
			p.places = sized(p.places, len(spans))
			for i, span := range spans {
				p.places[i] = span.Start
			}
			return p.places
		})
	} else {
		b.list, b.loose = p.unite(s, lists), true
	}
}

// bounds returns unions that each have every document with a phrase, and at
// least its count: those of its terms, and of its pairs of common words.
func (p *plan) bounds(s *segment.Segment, phrase []wordFinder, found []foundWord, adjacent bool) (unions []union) {
	common := func(i int) bool {
		return phrase[i].Match == syntax.Exact && !slices.ContainsFunc(found[i].entries, func(e uint32) bool { return !s.HasPairs(e) })
	}
	for i, word := range found {
		if word.entries[0] >= s.FirstTerm {
			unions = append(unions, postingsOf(s, word.entries))
		}
		if adjacent && i > 0 && common(i-1) && common(i) {
			if pairs := s.PairPostings(phrase[i-1].Text, phrase[i].Text, phrase[i].Tight); pairs != nil {
				unions = append(unions, pairs)
			}
		}
	}
	return unions
}

func postingsOf(s *segment.Segment, terms []uint32) union {
	lists := make(union, len(terms))
	for i, entry := range terms {
		lists[i] = s.Postings(entry)
	}
	return lists
}

// countForms returns the exact counts of a set of forms. Where it has all of an
// entry's forms, the postings give them. The others are found in the stream.
func (p *plan) countForms(s *segment.Segment, word foundWord) postings.List {
	var lists []postings.List
	var scattered []uint32 // forms of hidden entries, to be found in one scan
	for i, entry := range word.entries {
		forms := s.FormsOf(nil, entry)
		all := len(forms)
		forms = slices.DeleteFunc(forms, func(form uint32) bool { return !word.forms.Has(form) })
		switch whole := len(forms) == all; {
		case entry >= s.FirstTerm && whole && s.Plain():
			lists = append(lists, s.Postings(entry))
		case entry >= s.FirstTerm:
			lists = append(lists, p.countIn(s, s.Postings(entry), forms))
		case whole && i < fewHidden:
			lists = append(lists, s.HiddenPostings(entry))
		default:
			scattered = append(scattered, forms...)
		}
	}
	if scattered != nil {
		lists = append(lists, s.ScanForms(scattered))
	}
	return p.unite(s, lists)
}

// fewHidden is how many hidden entries are worth a scan of the stream each.
const fewHidden = 8

// countIn returns the counts of some forms in the documents of a list.
func (p *plan) countIn(s *segment.Segment, list postings.List, forms []uint32) postings.List {
	pattern, n := segment.NewPattern([]segment.FormSet{segment.NewFormSet(forms)}), uint32(0)
	p.docs, p.counts = list.Decode(p.docs, p.counts)
	for doc := range s.Prefetching(p.docs) {
		start, end := s.Span(int(doc))
		p.places = s.FindPattern(p.places[:0], &pattern, start, end)
		p.docs[n], p.counts[n] = doc, uint32(len(p.places))
		n += kernel.One(len(p.places) > 0)
	}
	return postings.New(p.docs[:n], p.counts[:n], s.Docs())
}

// scanHidden makes the postings of any hidden entries among keys on all cores,
// as each takes a scan of the stream.
func (p *plan) scanHidden(keys []string) {
	if segs := p.ix.Segments(); len(keys) > 0 && strings.HasPrefix(keys[0], segment.Hidden) {
		parallel.For(parallel.Workers(), len(segs), func(_, i int) {
			for _, key := range keys {
				if entry := segs[i].Find(key); entry != 0 && entry < segs[i].FirstTerm {
					segs[i].HiddenPostings(entry)
				}
			}
		})
	}
}

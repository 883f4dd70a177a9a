package vectors

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"
)

// People see words, never stems, and a term's label has to be true of the counts
// beside it.
//
// Most stems only bring together the inflections of one word, and the label is then
// its commonest spelling. But a stem can also merge different words. The label then
// names each that has a tenth or more of any of the counts: international/internal.
// In a language with no lemmas, words cannot be told from inflections, and the label
// names the commonest spelling of each count.

// LabelSeparator stands between the words of a label.
const LabelSeparator = "/"

// Spellings are the ways in which some terms are written, in what one count counts.
type Spellings []variant

// A variant is one way of writing a term, and how often it is used.
type variant struct {
	slot  uint32 // of the term among those to be labelled, from 1
	count int
	text  string
}

// commoner orders variants from the commonest. Ties go to the shortest, and then to byte order.
func commoner(a, b variant) int {
	if a.count != b.count {
		return b.count - a.count
	}
	return cmp.Or(utf8.RuneCountInString(a.text)-utf8.RuneCountInString(b.text), strings.Compare(a.text, b.text))
}

// merged sorts spellings by term, and adds up those that are the same.
func (s Spellings) merged() Spellings {
	slices.SortFunc(s, func(a, b variant) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		return strings.Compare(a.text, b.text)
	})
	merged := s[:0]
	for _, v := range s {
		last := len(merged) - 1
		if last >= 0 && merged[last].slot == v.slot && merged[last].text == v.text {
			merged[last].count += v.count
		} else {
			merged = append(merged, v)
		}
	}
	return merged
}

// cut cuts merged spellings after those of one term.
func (s Spellings) cut(slot uint32) (own, rest Spellings) {
	n := 0
	for n < len(s) && s[n].slot == slot {
		n++
	}
	return s[:n:n], s[n:]
}

// Only returns the spellings of some of the terms, all, for which s was found.
func (s Spellings) Only(all, some []uint32) (only Spellings) {
	slots := make(map[uint32]uint32, len(some))
	for i, term := range some {
		slots[term] = uint32(i + 1)
	}
	for _, v := range s {
		if slot := slots[all[v.slot-1]]; slot > 0 {
			only = append(only, variant{slot, v.count, v.text})
		}
	}
	return only
}

// Labels returns the labels of terms in some units together.
func (k *Counter) Labels(terms []uint32, units ...int) []string {
	return k.stats.Label(terms, k.Spellings(terms, units...))
}

// Spellings returns how some units together write terms, until the counter's next call.
func (k *Counter) Spellings(terms []uint32, units ...int) Spellings {
	k.speller.Start(k.stats, terms)
	for _, unit := range units {
		k.speller.addUnit(k, unit, nil)
	}
	return k.speller.Finish(terms)
}

// Label returns the labels of terms, given their spellings in each of the counts that
// will stand beside them. It reorders those.
func (st *Stats) Label(terms []uint32, counts ...Spellings) []string {
	return st.label(terms, nil, counts)
}

// label is Label, but also names the words that are listed for each slot in more.
func (st *Stats) label(terms []uint32, more map[uint32][]string, counts []Spellings) []string {
	for i := range counts {
		counts[i] = counts[i].merged()
	}
	labels := make([]string, len(terms))
	own := make([]Spellings, len(counts))
	for i, term := range terms {
		slot := uint32(i + 1)
		for j := range counts {
			own[j], counts[j] = counts[j].cut(slot)
		}
		labels[i] = strings.Clone(st.labelTerm(term, own, more[slot]))
	}
	return labels
}

func (st *Stats) labelTerm(term uint32, counts []Spellings, named []string) string {
	all := counts[0]
	if len(counts) > 1 {
		all = slices.Concat(counts...).merged()
	}
	switch len(all) {
	case 0:
		return st.labelFromKey(term)
	case 1:
		return all[0].text
	}
	words := st.wordsOf(all)
	if len(words) == 1 {
		return words[0].commonest.text
	}
	for _, count := range counts {
		named = st.appendNamed(named, count)
	}
	var parts []string
	for _, w := range words {
		if slices.Contains(named, w.headword) {
			parts = append(parts, w.commonest.text)
		}
	}
	return strings.Join(parts, LabelSeparator)
}

// appendNamed appends the headwords that a label must name to be true of one count of a term.
func (st *Stats) appendNamed(named []string, count Spellings) []string {
	total := 0
	for _, v := range count {
		total += v.count
	}
	for i, w := range st.wordsOf(count) {
		if (i == 0 || st.hasLemmas && 10*w.count >= total) && !slices.Contains(named, w.headword) {
			named = append(named, w.headword)
		}
	}
	return named
}

// A word is the variants of a term that are inflections of one dictionary word.
type word struct {
	headword  string
	count     int
	commonest variant
}

// wordsOf returns the words among a term's spellings, from the commonest.
func (st *Stats) wordsOf(spellings Spellings) (words []word) {
	for _, v := range spellings {
		headword := st.headword(v.text)
		i := slices.IndexFunc(words, func(w word) bool { return w.headword == headword })
		if i < 0 {
			words = append(words, word{headword, v.count, v})
			continue
		}
		words[i].count += v.count
		if commoner(v, words[i].commonest) < 0 {
			words[i].commonest = v
		}
	}
	slices.SortFunc(words, func(a, b word) int {
		return cmp.Or(b.count-a.count, commoner(a.commonest, b.commonest))
	})
	return words
}

// headword returns the dictionary form of a variant, or with no lemmas, the variant itself.
func (st *Stats) headword(text string) string {
	if !st.hasLemmas {
		return text
	}
	if known, ok := st.headwords.Load(text); ok {
		return known.(string)
	}
	text = strings.Clone(text)
	words := strings.Split(text, " ")
	for i, w := range words {
		words[i], _ = st.Analyzer.Headword(w)
	}
	headword := strings.Join(words, " ")
	if len(words) == 1 { // n-grams would be too many to keep
		st.headwords.Store(text, headword)
	}
	return headword
}

// labelFromKey labels a term that is never written by itself, such as the
// "hundred" in a 102 that is read as words.
func (st *Stats) labelFromKey(term uint32) string {
	words := strings.Split(st.Key(term), " ")
	for i, word := range words {
		words[i] = st.Analyzer.NumberWord(word)
	}
	return strings.Join(words, " ")
}

// Labels returns the labels of terms in all units together.
func (st *Stats) Labels(ctx context.Context, terms []uint32) ([]string, error) {
	u, err := st.Usage(ctx)
	if err != nil {
		return nil, err
	}
	return u.Labels(ctx, terms)
}

// ColumnLabels returns labels for the columns of a table that has a count of each of
// terms in each of units. With no lemmas, each is the corpus's commonest spelling, as
// naming every row's would list all of a word's inflections.
func (u *Usage) ColumnLabels(ctx context.Context, terms []uint32, units []int) ([]string, error) {
	st := u.Stats
	everywhere, err := u.Spellings(ctx, terms)
	if err != nil {
		return nil, err
	}
	everywhere = everywhere.merged()
	// Only the terms that merge different words need be looked for in each unit.
	var merging, slots []uint32
	rest := everywhere
	for i, term := range terms {
		var own Spellings
		own, rest = rest.cut(uint32(i + 1))
		if st.hasLemmas && len(own) > 1 && len(st.wordsOf(own)) > 1 {
			merging = append(merging, term)
			slots = append(slots, uint32(i+1))
		}
	}
	more := map[uint32][]string{}
	if len(merging) > 0 {
		named, err := st.namedInEach(ctx, merging, units)
		if err != nil {
			return nil, err
		}
		for i, slot := range slots {
			more[slot] = named[i]
		}
	}
	return st.label(terms, more, []Spellings{everywhere}), nil
}

// namedInEach returns, for each of terms, the headwords that its label in any of units would name.
func (st *Stats) namedInEach(ctx context.Context, terms []uint32, units []int) ([][]string, error) {
	type spelling struct {
		slot uint32
		text string
	}
	type part struct {
		speller Speller
		named   [][]string
		settled map[spelling]bool // those whose headwords are named
		open    []int             // by slot, 1 + the last unit that had any other spelling
	}
	parts, err := Each(ctx, st, len(units), func(k *Counter, p *part, i int) {
		if p.named == nil {
			p.named = make([][]string, len(terms))
			p.settled, p.open = map[spelling]bool{}, make([]int, len(terms)+1)
			p.speller.Start(st, terms)
		}
		p.speller.addUnit(k, units[i], nil)
		// After the first units, few terms have a word that is still to be named.
		spellings := p.speller.take()
		for _, v := range spellings {
			if !p.settled[spelling{v.slot, v.text}] {
				p.open[v.slot] = i + 1
			}
		}
		spellings = slices.DeleteFunc(spellings, func(v variant) bool { return p.open[v.slot] != i+1 })
		for rest := spellings.merged(); len(rest) > 0; {
			var own Spellings
			slot := rest[0].slot
			own, rest = rest.cut(slot)
			p.named[slot-1] = st.appendNamed(p.named[slot-1], own)
			for _, v := range own {
				if slices.Contains(p.named[slot-1], st.headword(v.text)) {
					p.settled[spelling{slot, strings.Clone(v.text)}] = true
				}
			}
		}
	})
	named := make([][]string, len(terms))
	for _, p := range parts {
		for i := range named {
			named[i] = append(named[i], p.named[i]...)
		}
	}
	return named, err
}

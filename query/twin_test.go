package query

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
)

// A twin answers questions from raw text, in the plainest way, with no index.
type twin struct {
	Settings
	a     *analysis.Analyzer
	units []*twinUnit
	df    map[string]int // by term, or by "·" and a dropped word
	mean  [3]float64
}

// Counts and lengths are kept for these parts of a unit.
const (
	inAll = iota
	inTitle
	inBody
)

type twinUnit struct {
	id, group string
	parts     [][]twinWord // titles and bodies by turns
	counts    map[string][3]int
	shown     map[string]map[string]int
	length    [3]int
}

type twinWord struct {
	word, key, shown string
	broken           bool // punctuation comes before it
}

func (w twinWord) dropped() bool { return strings.HasPrefix(w.key, "·") }

func (tw *twin) words(text string) (words []twinWord) {
	last := 0
	for start, end := range tw.a.Forms(text) {
		w := twinWord{word: tw.a.Normalize(text[start:end]), shown: tw.a.Display(text[start:end]), broken: strings.TrimSpace(text[last:start]) != ""}
		w.broken = w.broken || analysis.EndsBlock(text[last:start])
		if w.key = "·" + w.word; tw.a.Kind(w.word) == analysis.Kept {
			w.key = tw.a.Stem(w.word)
		}
		words, last = append(words, w), end
	}
	return words
}

// grams returns the runs of words that are terms.
func (tw *twin) grams(words []twinWord) (grams [][]twinWord) {
	o := tw.a.Options()
	if o.Literal {
		words = slices.DeleteFunc(slices.Clone(words), twinWord.dropped)
	}
	for i := range words {
		for n := o.Ngram.Min; n <= o.Ngram.Max && i+n <= len(words); n++ {
			gram := words[i : i+n]
			if !gram[0].dropped() && !gram[n-1].dropped() && (o.Literal || !slices.ContainsFunc(gram[1:], func(w twinWord) bool { return w.broken })) {
				grams = append(grams, gram)
			}
		}
	}
	return grams
}

func spellGram(gram []twinWord) (key, shown string) {
	for _, w := range gram {
		key, shown = key+" "+w.key, shown+" "+w.shown
	}
	return key[1:], shown[1:]
}

// newTwin handles Where only of the form g>N.
func newTwin(docs []corpus.Document, s Settings) *twin {
	tw := &twin{Settings: s, a: must(analysis.New(s.Analysis)), df: map[string]int{}}
	for _, d := range docs {
		u := &twinUnit{id: d.ID, group: d.Field("g"), counts: map[string][3]int{}, shown: map[string]map[string]int{}}
		if len(s.Where) > 0 && u.group <= s.Where[0][2:] || s.GroupBy != "" && u.group == "" {
			continue
		}
		if s.GroupBy != "" {
			u.id = u.group
		}
		if i := slices.IndexFunc(tw.units, func(v *twinUnit) bool { return s.GroupBy != "" && v.id == u.id }); i >= 0 {
			u = tw.units[i]
		} else {
			tw.units = append(tw.units, u)
		}
		tw.add(u, inTitle, d.Title)
		tw.add(u, inBody, d.Text)
	}
	for _, u := range tw.units {
		for key := range u.counts {
			tw.df[key]++
		}
		for part, length := range u.length {
			tw.mean[part] += float64(length) / float64(len(tw.units))
		}
	}
	return tw
}

func (tw *twin) add(u *twinUnit, part int, text string) {
	words := tw.words(text)
	u.parts = append(u.parts, words)
	count := func(key string) {
		c := u.counts[key]
		c[inAll]++
		c[part]++
		u.counts[key] = c
	}
	for _, w := range words {
		if w.dropped() {
			count(w.key)
		}
	}
	for _, gram := range tw.grams(words) {
		key, shown := spellGram(gram)
		if count(key); u.shown[key] == nil {
			u.shown[key] = map[string]int{}
		}
		u.shown[key][shown]++
		u.length[inAll]++
		u.length[part]++
	}
}

func (tw *twin) pruned(key string) bool {
	df, n := float64(tw.df[key]), len(tw.units)
	return df < tw.Analysis.MinDF.Of(n) || !tw.Analysis.MaxDF.IsZero() && df > tw.Analysis.MaxDF.Of(n)
}

func twinTF(s weight.Scheme, count, length int) float64 {
	c := float64(count)
	if count == 0 {
		return 0
	}
	return map[weight.TF]float64{weight.Count: c, weight.Share: c / float64(max(length, 1)), weight.Log: 1 + math.Log(c), weight.Binary: 1}[s.TFKind]
}

func (tw *twin) idf(s weight.Scheme, df int) float64 {
	n, d := float64(len(tw.units)), float64(df)
	if s.BM25 {
		return math.Log(1 + (n-d+0.5)/(d+0.5))
	}
	return map[weight.IDF]float64{
		weight.Plain: math.Log(n / d), weight.Smooth: math.Log((n+1)/(d+1)) + 1,
		weight.Shifted: math.Log((n + 1) / (d + 1)), weight.PlusOne: math.Log(n / (d + 1)), weight.NoIDF: 1,
		weight.BM25IDF: math.Log((n + 1) / (d + 0.5)),
	}[s.IDFKind]
}

func (tw *twin) tf(s weight.Scheme, u *twinUnit, count [3]int) float64 {
	in := func(part int) float64 {
		c := float64(count[part])
		if s.BM25 && c > 0 {
			return c / (c + s.K1*(1-s.B+s.B*float64(u.length[part])/tw.mean[part]))
		}
		return twinTF(s, count[part], u.length[part])
	}
	if a := tw.Weights.TitleWeight; a != nil {
		return *a*in(inTitle) + (1-*a)*in(inBody)
	}
	return in(inAll)
}

// weights returns a unit's weights after the norm, and the norm.
func (tw *twin) weights(s weight.Scheme, u *twinUnit) (map[string]float64, float64) {
	weights, l1, l2 := map[string]float64{}, 0.0, 0.0
	for key := range u.shown {
		if !tw.pruned(key) {
			w := tw.tf(s, u, u.counts[key]) * tw.idf(s, tw.df[key])
			weights[key], l1, l2 = w, l1+math.Abs(w), l2+w*w
		}
	}
	norm := map[weight.Norm]float64{weight.NoNorm: 1, weight.L1: l1, weight.L2: math.Sqrt(l2)}[s.Norm]
	for key := range weights {
		weights[key] /= cmp.Or(norm, 1)
	}
	return weights, norm
}

// terms returns the weights that are not 0, by how the unit writes each term.
func (tw *twin) terms(u *twinUnit) map[string]float64 {
	weights, _ := tw.weights(tw.Weights.Scheme(weight.Match), u)
	terms := map[string]float64{}
	for key, w := range weights {
		name := tw.label(u.shown[key])
		if w != 0 {
			terms[name] = w
		}
	}
	return terms
}

// label labels a term, given how often each count has each of its spellings.
func (tw *twin) label(counts ...map[string]int) string {
	headword := func(text string) (words string) {
		for word := range strings.SplitSeq(text, " ") {
			word, _ = tw.a.Headword(word)
			words += word + " "
		}
		return words
	}
	all, ofWord, named := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, count := range counts {
		total, own := 0, map[string]int{}
		for text, n := range count {
			all[text] += n
			ofWord[headword(text)] += n
			own[headword(text)] += n
			total += n
		}
		for word, n := range own {
			named[word] = named[word] || 10*n >= total
		}
	}
	var parts []string
	for _, text := range slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(ofWord[headword(b)]-ofWord[headword(a)], all[b]-all[a], len([]rune(a))-len([]rune(b)), strings.Compare(a, b))
	}) {
		if named[headword(text)] {
			parts, named[headword(text)] = append(parts, text), false
		}
	}
	return strings.Join(parts, "/")
}

// A twinQuery is a clause, or a group of queries. It writes itself out, so
// that the parser is tested too.
type twinQuery struct {
	sign     string // "", "+" or "-"
	children []twinQuery
	kind     string // term, phrase, near, wild or fuzzy
	words    []string
	distance int
	title    bool
}

func drawQuery(r *rand.Rand, depth int, simple bool) (q twinQuery) {
	for range 1 + r.IntN([]int{1, 3, 7}[r.IntN(3)]) {
		c := twinQuery{kind: "term", words: []string{drawWord(r)}, distance: r.IntN(3), title: !simple && r.IntN(12) == 0}
		switch n := r.IntN(12); {
		case simple:
		case n < 3:
			for c.kind = "phrase"; len(c.words) < 3 && r.IntN(len(c.words)*2+1) < 2; {
				c.words = append(c.words, drawWord(r))
			}
		case n == 3:
			c.kind, c.words = "near", append(c.words, drawWord(r))
		case n == 4:
			c.kind, c.words = "wild", []string{[]string{"k*", "*s", "r*n*", "t*", "*a*", "vill*", "q*z"}[r.IntN(7)]}
		case n == 5:
			c.kind = "fuzzy"
		case n == 6 && depth < 2:
			c = drawQuery(r, depth+1, false)
		}
		if c.sign = []string{"", "", "", "", "+", "+", "-"}[r.IntN(7)]; simple && c.sign == "-" {
			c.sign = ""
		}
		q.children = append(q.children, c)
	}
	return q
}

func (q twinQuery) String() string {
	var parts []string
	for _, c := range q.children {
		if c.children != nil {
			parts = append(parts, c.sign+"("+c.String()+")")
		} else {
			parts = append(parts, c.sign+c.clause())
		}
	}
	return strings.Join(parts, " ")
}

// tight returns the query with no loose stop words, which would be dropped.
func (q twinQuery) tight(tw *twin) twinQuery {
	q.children = slices.Clone(q.children)
	for i, c := range q.children {
		if q.children[i] = c.tight(tw); c.kind == "term" && c.sign == "" && !c.title && tw.words(c.words[0])[0].dropped() {
			q.children[i].kind = "phrase"
		}
	}
	return q
}

func (q twinQuery) clause() string {
	text := strings.Join(q.words, " ")
	switch q.kind {
	case "phrase":
		text = `"` + text + `"`
	case "near":
		text = fmt.Sprintf(`"%s"~%d`, text, q.distance)
	case "fuzzy":
		text = fmt.Sprint(text, "~", q.distance)
	}
	if q.title {
		return "title:" + text
	}
	return text
}

func twinEdits(a, b []rune) int {
	switch {
	case len(a) == 0 || len(b) == 0:
		return len(a) + len(b)
	case a[0] == b[0]:
		return twinEdits(a[1:], b[1:])
	}
	edits := min(twinEdits(a[1:], b), twinEdits(a, b[1:]), twinEdits(a[1:], b[1:]))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		edits = min(edits, twinEdits(a[2:], b[2:]))
	}
	return 1 + edits
}

// A twinClause is a clause, counted in every unit.
type twinClause struct {
	name   string // the same for clauses that mean the same
	counts [][3]int
	dfs    map[string]int // of its parts
	parts  []string       // with repeats
}

func (tw *twin) count(q twinQuery) twinClause {
	want := tw.words(strings.Join(q.words, " "))
	bare := func(w twinWord) string { return strings.TrimSuffix(w.word, "'s") }
	known := map[twinWord]bool{}
	fits := func(i int, w twinWord) bool {
		switch q.kind {
		case "term":
			return w.key == want[0].key
		case "phrase", "near":
			return bare(w) == bare(want[i])
		}
		fit, ok := known[w]
		if !ok && q.kind == "wild" {
			fit = regexp.MustCompile("^" + strings.ReplaceAll(q.words[0], "*", ".*") + "$").MatchString(w.word)
		} else if !ok {
			fit = twinEdits([]rune(want[0].word), []rune(w.word)) <= q.distance
		}
		known[w] = fit
		return fit
	}
	c := twinClause{name: fmt.Sprint(q.kind, q.title), counts: make([][3]int, len(tw.units)), dfs: map[string]int{}}
	anywhere, matched := 0, 0
	for i, u := range tw.units {
		found := 0
		for j, words := range u.parts {
			n := twinOccurrences(q, words, fits)
			if found += n; j%2 == 0 || !q.title {
				c.counts[i][inAll] += n
				c.counts[i][inTitle+j%2] += n
			}
		}
		anywhere, matched = anywhere+min(found, 1), matched+min(c.counts[i][inAll], 1)
	}
	switch q.kind {
	case "wild", "fuzzy":
		c.name += q.clause()
		if q.kind == "fuzzy" {
			c.name = fmt.Sprint(q.kind, q.title, want[0].word, q.distance)
		}
		c.parts, c.dfs[c.name] = []string{c.name}, anywhere
		return c
	case "term":
		if c.name += want[0].key; !want[0].dropped() && tw.pruned(want[0].key) {
			return twinClause{counts: make([][3]int, len(tw.units))}
		}
	case "near":
		c.name += fmt.Sprint(q.distance)
	}
	kept := slices.DeleteFunc(slices.Clone(want), twinWord.dropped)
	for _, w := range want {
		if q.kind != "term" {
			c.name += " " + w.word
		}
		if !w.dropped() || len(kept) == 0 {
			c.parts, c.dfs[w.key] = append(c.parts, w.key), cmp.Or(tw.df[w.key], matched)
		}
	}
	return c
}

func twinOccurrences(q twinQuery, words []twinWord, fits func(int, twinWord) bool) (n int) {
	for i, free := 0, 0; i < len(words); i++ {
		if q.kind == "near" {
			for j := max(free, i-1-q.distance); j < i; j++ {
				if fits(0, words[j]) && fits(1, words[i]) || fits(1, words[j]) && fits(0, words[i]) {
					n, free = n+1, i+1
					break
				}
			}
			continue
		}
		all := i+len(q.words) <= len(words)
		for j := range q.words {
			all = all && fits(j, words[i+j])
		}
		n += int(kernel.One(all))
	}
	return n
}

// search returns the score of every unit that matches, by id.
func (tw *twin) search(q twinQuery, ranker weight.Ranker) map[string]float64 {
	scoring := map[string]*twinClause{}
	var matches func(q twinQuery, negated bool) []bool
	matches = func(q twinQuery, negated bool) []bool {
		out := make([]bool, len(tw.units))
		if q.children == nil {
			c := tw.count(q)
			if old := scoring[c.name]; !negated && old != nil {
				old.parts = append(old.parts, c.parts...)
			} else if !negated {
				scoring[c.name] = &c
			}
			for i := range out {
				out[i] = c.counts[i][inAll] > 0
			}
			return out
		}
		signs, held := map[string]int{}, map[string][]int{"": make([]int, len(out)), "+": make([]int, len(out)), "-": make([]int, len(out))}
		for _, c := range q.children {
			signs[c.sign]++
			for i, ok := range matches(c, negated != (c.sign == "-")) {
				held[c.sign][i] += int(kernel.One(ok))
			}
		}
		for i := range out {
			out[i] = held["+"][i] == signs["+"] && held["-"][i] == 0 && (signs["+"] > 0 || signs[""] == 0 || held[""][i] > 0)
		}
		return out
	}
	hits, s, scores := matches(q, false), tw.Weights.Scheme(ranker), map[string]float64{}
	for i, u := range tw.units {
		if hits[i] {
			scores[u.id] = tw.score(ranker, s, i, scoring)
		}
	}
	return scores
}

func (tw *twin) score(ranker weight.Ranker, s weight.Scheme, unit int, clauses map[string]*twinClause) float64 {
	var sum, squares float64
	for _, c := range clauses {
		for key, df := range c.dfs {
			if df == 0 {
				continue
			}
			repeats := len(slices.DeleteFunc(slices.Clone(c.parts), func(k string) bool { return k != key }))
			w := map[weight.Ranker]float64{weight.BM25: float64(repeats), weight.Match: 1, weight.Cosine: twinTF(s, repeats, 1) * tw.idf(s, df)}[ranker]
			sum, squares = sum+w*tw.idf(s, df)*tw.tf(s, tw.units[unit], c.counts[unit]), squares+w*w
		}
	}
	norm := 1.0
	if s.Norm != weight.NoNorm {
		_, norm = tw.weights(s, tw.units[unit])
	}
	switch {
	case norm == 0 || sum == 0:
		return 0
	case ranker == weight.Cosine:
		return min(sum/norm/math.Sqrt(squares), 1)
	}
	return sum / norm
}

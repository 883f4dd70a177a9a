package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Sizes of a cloud's words, in pixels.
const (
	largestWord  = 96.0
	smallestWord = 11.0
	longestWord  = 480.0
)

// A box is a rectangle, by its edges.
type box struct{ left, top, right, bottom float64 }

func (b box) moved(x, y float64) box { return box{b.left + x, b.top + y, b.right + x, b.bottom + y} }

func (b box) union(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

// A word is a term as it is set in a cloud.
type word struct {
	text string
	size float64
	x, y float64 // the middle of its baseline
}

// Cloud draws terms with no overlaps, the highest scores largest and in the
// middle. With byDoc they are coloured by document, with a legend. Terms
// without a positive score have no size, and are left out.
func Cloud(caption Caption, terms []Term, byDoc bool) []byte {
	var n notes
	all := len(terms)
	terms = slices.DeleteFunc(scored(terms), func(t Term) bool { return t.Score <= 0 || tidy(t.Text) == "" })
	if len(terms) < all {
		n = append(n, fmt.Sprintf("Terms with no positive score are left out (%d).", all-len(terms)))
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(b.Score, a.Score) })
	terms = first(&n, terms, MaxWords, "terms")
	if len(terms) == 0 {
		return empty(caption, n)
	}
	page := caption.width(pageWidth)
	words := sizeWords(terms, page/pageWidth)
	room := math.Inf(1)
	if caption.Width > 0 {
		room = page - 2*margin
	}
	bounds := arrange(words, room)

	c := newCanvas(caption, max(page, bounds.right-bounds.left+2*margin))
	var k key
	if byDoc {
		k = newKey(terms)
		k.draw(c)
	}
	dx, dy := c.width/2-(bounds.left+bounds.right)/2, c.y+8-bounds.top
	for i, w := range words {
		attrs, tooltip := terms[i].mark()
		c.mark(attrs, tooltip, func() {
			c.printf(`<text x="%.1f" y="%.1f" font-size="%.1f" text-anchor="middle"%s %s>%s</text>`,
				w.x+dx, w.y+dy, w.size, w.fixedLength(), seriesFill(k.index[terms[i].Doc]), escape(w.text))
		})
	}
	c.y = bounds.bottom + dy + 8
	n = slices.Insert(n, 0, fmt.Sprintf("Larger words have a higher %s.", cmp.Or(caption.Measure, "score")))
	return c.finish(describe("Word cloud", terms), n)
}

// sizeWords sizes terms that are sorted by score. A letter's area, not its
// height, follows the score, as that is what the eye compares. If the words
// would overflow a page they all shrink, to no less than can be read. scale is
// the page's width as a share of the usual.
func sizeWords(terms []Term, scale float64) []word {
	const page = 150_000.0 // square pixels of type
	words := make([]word, len(terms))
	largest, area := largestWord, 0.0
	for i, t := range terms {
		size := math.Sqrt(t.Score / terms[0].Score)
		words[i] = word{text: font{size: 1}.fit(t.Text, 22), size: size}
		largest = min(largest, scale*longestWord/words[i].width())
		area += size * words[i].width()
	}
	largest = min(largest, math.Sqrt(scale*page/area))
	for i, w := range words {
		words[i].size = max(w.size*largest, smallestWord)
	}
	return words
}

func (w word) width() float64 { return w.size * max(font{size: 1}.measure(w.text), 0.2) }

// fixedLength returns the attributes that hold w to its box in whatever font the
// viewer has. Only beyond ASCII is its width a guess, so only there are they needed.
func (w word) fixedLength() string {
	if !strings.ContainsFunc(w.text, func(r rune) bool { return r > '~' }) {
		return ""
	}
	return fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, w.width())
}

// box returns the room that w needs around the middle of its baseline. Small
// Latin letters reach about as far in any font; other scripts get plenty.
func (w word) box() box {
	only := func(letters string) bool { return strings.Trim(w.text, letters) == "" }
	const short, tall, deep = "acemnorsuvwxz -", "bdfhiklt'’.0123456789", "gpqy"
	above, below := 1.05, 0.4
	switch {
	case only(short + deep):
		above = 0.6
	case !strings.ContainsFunc(w.text, func(r rune) bool { return r > '~' && r != '’' }):
		above = 0.8
	}
	switch {
	case only(short + tall):
		below = 0.04
	case !strings.ContainsFunc(w.text, func(r rune) bool { return r > 0x52f && r != '’' }): // up to Cyrillic
		below = 0.25
	}
	side := w.width()/2 + 2 + 0.04*w.size
	return box{-side, -above*w.size - 1, side, below*w.size + 1}
}

// arrange puts each word at the first free place along a spiral from the
// centre, as Wordle did, and returns the bounds of them all. They stay
// within the given width.
func arrange(words []word, width float64) (bounds box) {
	const step = 4.0 // pixels between tries, along the spiral and across it
	stretch := 1.6   // of its width over its height
	if width < 500 {
		stretch = 0.7
	}
	// Every word walks the same points, and what blocked one word at a point
	// mostly blocks the next, which saves looking through all that are placed.
	type point struct {
		x, y    float64
		blocker int
	}
	var spiral []point
	angle := 0.0
	placed := make([]box, 0, len(words))
	for i, w := range words {
		room := w.box()
		for try := 0; ; try++ {
			if try == len(spiral) {
				radius := step * angle / (2 * math.Pi)
				x, y := stretch*radius*math.Cos(angle), radius*math.Sin(angle)
				spiral = append(spiral, point{x: math.Round(x), y: math.Round(y)})
				angle += step / max(radius, step)
			}
			p := &spiral[try]
			x, y := p.x, p.y+w.size/3
			b := room.moved(x, y)
			tooFar := x != 0 && max(-b.left, b.right) > width/2
			if tooFar || i > 0 && b.overlaps(placed[p.blocker]) {
				continue
			}
			if hit := slices.IndexFunc(placed, b.overlaps); hit >= 0 {
				p.blocker = hit
				continue
			}
			words[i].x, words[i].y = x, y
			placed = append(placed, b)
			bounds = bounds.union(b)
			break
		}
	}
	return bounds
}

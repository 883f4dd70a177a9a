package meaning

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus"
)

const (
	// passageBytes is about 170 words of English. Small models are trained on no more.
	passageBytes = 1000
	// A document's last passage may be longer by slackBytes, so that no scrap is left over.
	slackBytes = 250
	// titleBytes is the most of a title that is read with each passage.
	titleBytes = 250
)

// A Passage is a stretch of a document that has one vector.
type Passage struct {
	// Start and End are bytes of the document's Text.
	Start, End uint32
	// Hash is that of the passage's Input, under which its vector is kept.
	Hash uint64
}

// Cut cuts a document into passages of whole sentences. Each takes as many as
// fit, so text that is added at the end changes only the last passage. A title
// with no text after it is one empty passage, and an empty document has none.
func Cut(d *corpus.Document) (passages []Passage) {
	body := strings.TrimRightFunc(d.Text[d.Heading:], unicode.IsSpace)
	add := func(start, end int) {
		p := Passage{Start: uint32(d.Heading + start), End: uint32(d.Heading + end)}
		input := p.Input(d)
		if input != "" {
			p.Hash = xxhash.Sum64String(input)
			passages = append(passages, p)
		}
	}
	from, to := 0, 0 // the open passage
	for start, end := range pieces(body) {
		fits := end-from <= passageBytes || len(body)-from <= passageBytes+slackBytes
		if to == 0 {
			from = start
		} else if !fits {
			add(from, to)
			from = start
		}
		to = end
	}
	add(from, to)
	return passages
}

// Input returns what the model reads for a passage of d: the title and then the
// passage, on one line.
func (p Passage) Input(d *corpus.Document) string {
	return strings.Join(strings.Fields(head(d.Title, titleBytes)+" "+d.Text[p.Start:p.End]), " ")
}

// pieces yields a text's sentences. One that is too long for a passage comes in parts.
func pieces(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := range corpus.Sentences(text) {
			for start < end {
				stop := start + len(head(text[start:end], passageBytes))
				if !yield(start, stop) {
					return
				}
				start = end - len(strings.TrimLeftFunc(text[stop:end], unicode.IsSpace))
			}
		}
	}
}

// head returns at most the first n bytes of a text, where n is 8 or more. It ends at
// a space if there is one in their second half, and otherwise between two characters.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	space := strings.LastIndexFunc(text[:n], unicode.IsSpace)
	if space >= n/2 {
		return text[:space]
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[n]); back++ {
		n--
	}
	return text[:n]
}

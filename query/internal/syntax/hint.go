package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
)

// maxHints keeps pasted prose from burying the hits in notes.
const maxHints = 3

// hint tells of punctuation that is an operator elsewhere, or looks like one.
// The query is valid all the same, and so would give a wrong answer in silence.
// joined says that the item's words are a phrase.
func (b *builder) hint(it *item, tokens []Token, joined bool) {
	between := func(marks string) bool {
		return joined && slices.ContainsFunc(tokens[1:], func(t Token) bool {
			marked := strings.ContainsAny(t.Gap, marks) || strings.Contains(t.Gap, "--") || strings.Contains(t.Gap, "..")
			return marked && !strings.Contains(t.Gap, " ")
		})
	}
	var hint string
	switch first := tokens[0]; {
	case it.kind == quoted:
	case b.AsWritten && len(tokens) > 1 && !it.chosen && !slices.ContainsFunc(tokens, isNoStopWord):
		hint = onlyStopWords
	case first.Gap == "–" || first.Gap == "−":
		hint = fmt.Sprintf("%s starts with a dash, so it is searched for; to exclude it, write -%s",
			it.text, it.text[len(first.Gap):])
	case it.occur == MustNot && it.signed && it.text[0] >= '0' && it.text[0] <= '9':
		hint = fmt.Sprintf("-%s excludes the documents with %[1]s; to search for the number, leave out its sign", it.text)
	case joined && looksLikeField(tokens):
		name, value, _ := strings.Cut(it.text, tokens[1].Gap)
		hint = fmt.Sprintf("%s is read as a phrase; to choose by a field, give `Settings.Where` %s=%s",
			it.text, name, value)
	case len(tokens) > 1 && b.a.HasAddresses() && analysis.IsSite(it.text):
		hint = fmt.Sprintf("an address is one word; to find those that contain %s, write *%[1]s*", it.text)
	case between("/,;+^~?—…"):
		hint = it.text + " is read as a phrase, as punctuation joins its words; put | between them to find each"
	}
	b.addHint(hint)
}

// looksLikeField reports whether tokens start as party:r and year=1900 do, and not as 12:30 does.
func looksLikeField(tokens []Token) bool {
	if len(tokens) < 2 || tokens[1].Gap != ":" && tokens[1].Gap != "=" {
		return false
	}
	return strings.Trim(tokens[0].Word, "0123456789") != ""
}

const onlyStopWords = "the query has only stop words, so they are looked for all the same"

func isNoStopWord(t Token) bool { return t.kind != analysis.Dropped }

// hintQuote tells of a quotation mark with no partner, at either end of a word.
func (b *builder) hintQuote(it *item) {
	if b.Plain || it.kind != chunk || !strings.ContainsFunc(it.text, isQuote) {
		return
	}
	for field := range strings.FieldsSeq(it.text) {
		inches := strings.Trim(field, "0123456789.") == `"` && field[0] != '"' // as in 12"
		if strings.TrimFunc(field, isQuote) != field && !inches {
			b.addHint("a quotation mark has no partner, so it is ignored; put one at each end of a phrase")
		}
	}
}

func (b *builder) addHint(hint string) {
	if hint != "" && len(b.q.Hints) < maxHints && !slices.Contains(b.q.Hints, hint) {
		b.q.Hints = append(b.q.Hints, hint)
	}
}

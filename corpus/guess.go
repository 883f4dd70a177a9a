package corpus

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/internal/table"
)

// A Guess is what was worked out for a folder, an archive or a table, where the
// Options did not say. It is kept for the next reading and then obeyed as an
// option would be. Otherwise one more file or row could tip the guess the other
// way, and replace every document.
type Guess struct {
	// Holds says whether a folder or archive is read for its Texts or its Tables.
	Holds string `json:"holds,omitempty"`
	// Sheet and Text are a table's sheet, and the column that holds its text.
	Sheet string `json:"sheet,omitempty"`
	Text  string `json:"text,omitempty"`
	// NotText, while Text is unknown, has columns that are known to be fields.
	NotText []string `json:"not_text,omitempty"`
}

// The values of Guess.Holds.
const (
	Texts  = "texts"
	Tables = "tables"
)

// Guesses are a source's guesses, by their paths within it, as ids spell them.
// The source's own is at "". Package index keeps them, so users need not.
type Guesses map[string]Guess

// GuessesFromPaths returns the guesses of a folder from which those files were read.
// It is plumbing, not for users.
func GuessesFromPaths(paths []string) Guesses {
	itself := func(path string) string { return path }
	_, holds := textsOrTables(chooser{}, "", slices.Clone(paths), itself, func(_, _ string) {})
	return Guesses{"": {Holds: holds}}
}

// Add lays later guesses over g, and reports whether that changed any.
func (g Guesses) Add(later Guesses) (changed bool) {
	for name, guess := range later {
		was := g[name]
		g[name] = Guess{
			Holds: cmp.Or(guess.Holds, was.Holds),
			Sheet: cmp.Or(guess.Sheet, was.Sheet),
			Text:  cmp.Or(guess.Text, was.Text),
		}
		changed = changed || !reflect.DeepEqual(g[name], was)
	}
	return changed
}

// After returns the guesses that still hold once the options have changed from
// was to now.
func (g Guesses) After(was, now Options) Guesses {
	kept := Guesses{}
	for name, guess := range g {
		if now.Sheet != was.Sheet || now.Type != was.Type {
			guess = Guess{Holds: guess.Holds}
		}
		hasOtherJob := now.ID != was.ID && table.SameName(guess.Text, now.ID) ||
			now.Title != was.Title && table.SameName(guess.Text, now.Title)
		if hasOtherJob || len(now.Text) > 0 || now.Encoding != was.Encoding {
			guess.Text, guess.NotText = "", nil
		}
		kept[name] = guess
	}
	return kept
}

// Agreed returns the options with the sheet and the text column filled in, if all
// the source's tables have the same.
func (g Guesses) Agreed(o Options) Options {
	sheets, texts := map[string]bool{}, map[string]bool{}
	var last Guess
	for _, guess := range g {
		if guess.Sheet != "" || guess.Text != "" {
			sheets[guess.Sheet], texts[guess.Text] = true, true
			last = guess
		}
	}
	if len(sheets) == 1 && o.Sheet == "" {
		o.Sheet = last.Sheet
	}
	if len(texts) == 1 && len(o.Text) == 0 && last.Text != "" {
		o.Text = []string{last.Text}
	}
	return o
}

// stillListed returns the guesses for the source itself and for what it still
// has, or may have.
func (g Guesses) stillListed(l *Listing) Guesses {
	kept := Guesses{}
	if len(g) == 0 {
		return kept
	}
	present := map[string]bool{}
	for _, f := range l.Files {
		present[printable(f.Path)] = true
	}
	for _, e := range l.Failed {
		present[printable(e.Path)] = true
	}
	for name := range l.Empty {
		present[printable(name)] = true
	}
	for name, guess := range g {
		found := name == "" || present[""]
		for above := name; !found && above != "." && above != "/"; above = path.Dir(above) {
			found = present[above]
		}
		if found {
			kept[name] = guess
		}
	}
	return kept
}

// guessKey returns the key in Guesses for a name as it is in ids.
func (s *source) guessKey(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, s.name), "/")
}

// guess returns the earlier guess for a name as it is in ids.
func (s *source) guess(name string) Guess { return s.guesses[s.guessKey(name)] }

// remember reports a guess with the batch.
func (r *reader) remember(name string, guess Guess) {
	if guess.Holds == "" && guess.Sheet == "" && guess.Text == "" {
		return
	}
	if r.batch.Guesses == nil {
		r.batch.Guesses = Guesses{}
	}
	r.batch.Guesses[r.guessKey(name)] = guess
}

// readTableAsBefore reads a table with its earlier guesses in the place of options.
func (r *reader) readTableAsBefore(in input, k kind) error {
	if r.Tables == asWhole { // which takes every sheet and column
		return r.readTable(in, k)
	}
	given, guess := r.source, r.guess(in.name)
	defer func() { r.source = given }()
	r.source = new(*given)
	r.rules = new(*given.rules)
	r.Sheet = cmp.Or(r.Sheet, guess.Sheet)
	if len(r.Text) == 0 && guess.Text != "" {
		r.Text = []string{guess.Text}
	}
	return r.readTable(in, k)
}

// rememberLayout reports the sheet and the text column, unless options gave them.
func (r *reader) rememberLayout(l *layout, t *table.Table) {
	var guess Guess
	if r.Sheet == "" {
		guess.Sheet = t.Sheet
	}
	if len(r.Text) == 0 {
		guess.Text = l.names.list[l.text[0]]
	}
	r.remember(l.name, guess)
}

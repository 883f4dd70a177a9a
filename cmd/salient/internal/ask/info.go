package ask

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

func info() Question {
	return Question{
		Name:    "info",
		Summary: "Describe the corpus: its counts, sources, settings and fields",
		Help: `Describe the corpus: its counts, sources, settings and fields, and the files
that have changed since it was indexed. It ends with a statement of how terms
are weighed. For the method behind one answer, add --method to its question.`,
		Example: `salient info
salient info --like sklearn --max-df 65% --format jsonl`,
		BindAnywhere: func(*Flags) AnywhereAsker { return askInfo },
	}
}

// A fact is one row of info.
type fact struct {
	section, name string
	value         table.Cell
	shown         string // how people are told, or "" if they need not be
}

type facts []fact

func (f *facts) text(section, name, value string) {
	*f = append(*f, fact{section, name, table.Text(value), value})
}

func (f *facts) count(section, name string, n int64, shown string) {
	*f = append(*f, fact{section, name, table.Int(n), shown})
}

func askInfo(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	o, err := c.Overview(ctx)
	if err != nil {
		return nil, err
	}
	var f facts
	a := &Answer{
		Columns: []table.Column{{Name: "section", Group: true}, {Name: "name"}, {Name: "value", Kind: table.ProseColumn}},
	}
	f.count("corpus", "documents", int64(c.Len()), wording.Thousands(c.Len()))
	f.count("corpus", "words", o.Words, wording.Thousands(o.Words))
	f.count("corpus", "kept", o.Length, wording.Thousands(o.Length)+" counted as terms")
	if o.Terms >= 0 {
		f.count("corpus", "terms", int64(o.Terms), wording.Thousands(o.Terms)+" distinct")
	}
	if !r.Public { // the sources are named by their paths
		a.Notes, err = c.describe(ctx, &f, o)
		if err != nil {
			return nil, err
		}
	}
	for _, options := range []any{c.Settings().Analysis, c.Settings().Weights} {
		for _, flag := range flagsFor(options) {
			f.text("settings", flag[0], flag[1])
		}
	}
	if err := f.addFields(c); err != nil {
		return nil, err
	}
	f = append(f, fact{"method", "version", table.Text(r.Version), ""})
	statement := "Computed with salient " + r.Version + ". " + o.Method
	a.Statement = func() string { return statement }
	f.text("method", "statement", statement)
	f.text("method", "scope", "This is true of terms, search and similar. Any question states its own with --method.")
	a.Rows, a.Text = f.rows, f.write
	return a, nil
}

// addIndex tells of a stored index, and returns notes on how up to date it is.
func (f *facts) addIndex(ctx context.Context, ix *index.Index) (notes []string, err error) {
	f.count("corpus", "bytes", ix.Size(), Bytes(ix.Size())+" in the index")
	for _, s := range ix.Sources() {
		f.addSource(s)
	}
	model, err := ix.Model()
	if err != nil {
		return nil, err
	}
	f.addModel(model)
	changes, err := ix.Changes(ctx)
	if err != nil {
		return nil, err
	}
	f.addChange("added", changes.Added)
	f.addChange("changed", changes.Changed)
	f.addChange("removed", changes.Removed)
	f.addChange("unreadable", len(changes.Failed))
	for _, path := range changes.EditedLists {
		f.text("changes", "edited", path)
	}
	if changes.Added+changes.Changed+changes.Removed+len(changes.EditedLists) > 0 {
		notes = append(notes, "the index is out of date; salient index refreshes it")
	}
	for _, err := range changes.Failed {
		notes = append(notes, err.Error())
	}
	return notes, nil
}

func (f *facts) addModel(m index.ModelInfo) {
	if m.Name == "" {
		return
	}
	shown := wording.Thousands(m.Passages) + ", each with a vector of " + wording.Plural(m.Size, "number")
	if m.Missing > 0 {
		shown = wording.Thousands(m.Passages) + ", of which " + wording.Thousands(m.Missing) + " still lack a vector"
	}
	f.text("meaning", "model", m.Name)
	f.count("meaning", "passages", int64(m.Passages), shown)
}

func (f *facts) addChange(name string, files int) {
	shown := ""
	if files > 0 {
		shown = wording.Plural(files, "file") + " since it was indexed"
	}
	f.count("changes", name, int64(files), shown)
}

func (f *facts) addSource(s index.Source) {
	about := wording.Plural(s.Documents, "document") + " in " + wording.Plural(s.Files, "file") + " from "
	switch s.Kind {
	case index.Disk:
		about += s.Path
	case index.Stream:
		about += "a pipe"
	case index.FS:
		about += "a program's own files"
	case index.Program:
		about += "a program"
	}
	lines := []string{about}
	for _, flag := range flagsFor(s.Guesses.Agreed(s.Options)) {
		line := "--" + flag[0]
		if !isSwitch(flag[0]) {
			line += " " + Quote(flag[1])
		}
		lines = append(lines, line)
	}
	*f = append(*f, fact{"sources", s.Name, table.Text(strings.Join(lines, " ")), strings.Join(lines, "\n")})
}

// isSwitch reports whether a reading flag takes no value.
func isSwitch(flag string) bool {
	field, _ := reflect.TypeFor[corpus.Options]().FieldByNameFunc(func(name string) bool {
		return strings.EqualFold(name, flag)
	})
	return field.Type == reflect.TypeFor[bool]()
}

func (f *facts) addFields(c Corpus) error {
	names, err := c.FieldNames()
	if err != nil {
		return err
	}
	for _, name := range names {
		values, err := c.Values(name)
		if errors.Is(err, query.ErrUsage) { // more than a cluster will list
			f.text("fields", name, "its values are too many or too long to list")
			continue
		} else if err != nil {
			return err
		}
		shown := wording.Plural(len(values), "value")
		if len(values) > 0 {
			shown += ": " + commonest(values)
		}
		f.count("fields", name, int64(len(values)), shown)
	}
	return nil
}

// commonest lists the first of a field's values, as many as fit on a line.
func commonest(values []query.Value) string {
	var listed []string
	room := 40
	for _, v := range values {
		value := abridged(v.Value)
		room -= utf8.RuneCountInString(value) + len(", ")
		if room < 0 {
			listed = append(listed, "…")
			break
		}
		listed = append(listed, value)
	}
	return strings.Join(listed, ", ")
}

// flagsFor returns the name and value of each flag that would give these
// options. Their names in JSON are those of the flags.
func flagsFor(options any) (flags [][2]string) {
	var values map[string]any
	data, _ := json.Marshal(options) // options are plain data
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&values)
	if o, ok := options.(analysis.Options); ok {
		for name, value := range map[string]string{
			"ngram":      o.Ngram.String(),
			"min_df":     o.MinDF.String(),
			"max_df":     o.MaxDF.String(),
			"exclude":    strings.Join(o.Exclude, ","),
			"names":      "drop",
			"stop_words": wording.Plural(len(o.StopWords), "word"),
			"lemmas":     wording.Plural(len(o.Lemmas), "form"),
			"phrases":    wording.Plural(len(o.Phrases), "phrase"),
		} {
			if values[name] != nil {
				values[name] = value
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list, repeated := values[name].([]any)
		if !repeated {
			list = []any{values[name]}
		}
		for _, value := range list {
			flags = append(flags, [2]string{strings.ReplaceAll(name, "_", "-"), fmt.Sprint(value)})
		}
	}
	return flags
}

func (f facts) rows(emit Emit) error {
	for _, x := range f {
		if err := emit(table.Text(x.section), table.Text(x.name), x.value); err != nil {
			return err
		}
	}
	return nil
}

func (f facts) write(write func(Style, string)) error {
	section, gap, width := "", "", 0
	for _, x := range f {
		width = min(24, max(width, utf8.RuneCountInString(x.name)))
	}
	for _, x := range f {
		if x.shown == "" {
			continue
		}
		if x.section != section {
			write(Plain, gap)
			write(Strong, strings.ToUpper(x.section[:1])+x.section[1:])
			write(Plain, "\n")
			section, gap = x.section, "\n"
		}
		if x.section == "method" {
			write(Prose, table.Safe(x.shown)+"\n")
			continue
		}
		for line := range strings.SplitSeq(x.shown, "\n") {
			write(Plain, fmt.Sprintf("  %-*s  %s\n", width, table.Safe(x.name), table.Safe(line)))
			x.name = ""
		}
	}
	return nil
}

// abridged returns the start of a value, on one line.
func abridged(value string) string {
	value = strings.Join(strings.Fields(value), " ")
	if start := fmt.Sprintf("%.36s", value); start != value {
		return start + "…"
	}
	return value
}

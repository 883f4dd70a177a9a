package ask

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func show() Question {
	return Question{
		Name:    "show",
		Summary: "Print a document's exact text",
		Help: `Print a document's exact text, as it was indexed. On a terminal, control
characters are shown as pictures. Several documents each get a heading.

--marked shows what became of each word: [dropped], {pruned}, or word→stem.
In other formats it gives a row for each word.`,
		Example: `salient show --doc '*curie'
salient show --doc '*curie' --marked --stem lemma
salient show --where party=d --fields year -o texts.jsonl`,
		Ignores: bm25Flags,
		BindAnywhere: func(f *Flags) AnywhereAsker {
			docs := f.docs()
			marked := f.Bool("marked", false, "show which words were kept, dropped and stemmed")
			fields := f.fields()
			f.ignoredIf("without --marked", func(Request) bool { return !*marked && !f.Changed("matching") },
				slices.Concat(splittingFlags, stopFlags, stemFlags, ngramFlags, pruningFlags, weightFlags)...)
			return func(ctx context.Context, c Corpus, r Request) (a *Answer, err error) {
				s := c.Settings()
				if len(*docs) == 0 && c.stored() && r.forPeople() && c.Len() > 1 && s.Where == nil && s.Matching == "" {
					return nil, Usagef("show needs a document; give --doc NAME, or --doc '*' for all %s",
						wording.Thousands(c.Len()))
				}
				if *marked {
					a, err = showMarked(ctx, c, *docs, fields)
				} else {
					a, err = showText(ctx, c, *docs, fields)
				}
				if err != nil {
					return nil, err
				}
				if fields.names != nil {
					a.Text = nil // only a table has room for them
				}
				return a, fields.addTo(a, c, r)
			}
		},
	}
}

func showText(ctx context.Context, c Corpus, names []string, fields *fields) (*Answer, error) {
	docs, err := c.Documents(ctx, names)
	if err != nil {
		return nil, err
	}
	return &Answer{
		Columns: []table.Column{{Name: "doc", Kind: table.IDColumn}, {Name: "title"},
			{Name: "text", Kind: table.ProseColumn}},
		Notes:  docs.Notes,
		Method: "The texts are as they were indexed.",
		Rows: func(emit Emit) error {
			return each(docs.All, func(d query.Document) error {
				return fields.emit(emit, d.Ref, table.Text(d.ID), table.Text(d.Title), table.Text(d.Text))
			})
		},
		Text: func(write func(Style, string)) error {
			return headed(docs, write, func(d query.Document) (id, text string) { return d.ID, d.Text },
				func(d query.Document) { write(Plain, d.Text) })
		},
	}, nil
}

func showMarked(ctx context.Context, c Corpus, names []string, fields *fields) (*Answer, error) {
	docs, err := c.Marked(ctx, query.MarkedOptions{Docs: names})
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "doc", Kind: table.IDColumn, Group: true},
			{Name: "offset", Kind: table.IntColumn},
			{Name: "word"}, {Name: "fate"}, {Name: "stem"}, {Name: "term"},
			{Name: "weight", Kind: table.FloatColumn},
		},
		Caption: "weight = " + docs.Formula, Notes: docs.Notes,
		Method: weighing(docs.Formula, c.Settings()),
	}
	a.Rows = func(emit Emit) error {
		return each(docs.All, func(d query.Marked) error {
			row := func(text string, w query.Word, offset table.Cell) error {
				return fields.emit(emit, d.Ref, table.Text(d.ID), offset, table.Text(text[w.Start:w.End]),
					table.Text(string(w.Fate)), table.Text(w.Stem), table.Text(w.Term), table.Float(w.Weight))
			}
			for _, w := range d.TitleWords {
				if err := row(d.Title, w, table.Cell{}); err != nil {
					return err
				}
			}
			at, offset := 0, 0
			for _, w := range d.Words {
				at, offset = w.Start, offset+utf8.RuneCountInString(d.Text[at:w.Start])
				if err := row(d.Text, w, table.Int(offset)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	a.Text = func(write func(Style, string)) error {
		a.Notes = append(a.Notes, "[word] is dropped, {word} is pruned, and word→stem is counted as that stem")
		return headed(docs, write, func(d query.Marked) (id, text string) { return d.ID, d.Text }, func(d query.Marked) {
			if d.Title != "" {
				writeMarked(write, d.Title+"\n\n", d.TitleWords)
			}
			writeMarked(write, d.Text, d.Words)
		})
	}
	return a, nil
}

func writeMarked(write func(Style, string), text string, words []query.Word) {
	done := 0
	for _, w := range words {
		start := max(done, w.Start)
		write(Plain, text[done:start])
		done = max(start, w.End)
		switch word := text[start:done]; w.Fate {
		case query.Dropped:
			write(Faint, "["+word+"]")
		case query.Pruned:
			write(Faint, "{"+word+"}")
		default:
			write(Plain, word)
			if !strings.EqualFold(word, w.Stem) {
				write(Faint, "→"+w.Stem)
			}
		}
	}
	write(Plain, text[done:])
}

// headed has body write each document, under its id unless there is only one.
func headed[T any](docs *query.Rows[T], write func(Style, string), of func(T) (id, text string), body func(T)) error {
	var first T
	n, gap := 0, ""
	section := func(d T) {
		id, text := of(d)
		write(Plain, gap)
		write(Strong, "==> "+table.Safe(id)+" <==")
		write(Plain, "\n")
		body(d)
		if text == "" || strings.HasSuffix(text, "\n") {
			gap = "\n"
		} else {
			gap = "\n\n"
		}
	}
	err := each(docs.All, func(d T) error {
		n++
		if n == 1 {
			first = d
			return nil
		}
		if n == 2 {
			section(first)
		}
		section(d)
		return nil
	})
	if n == 1 && err == nil {
		body(first)
	}
	return err
}

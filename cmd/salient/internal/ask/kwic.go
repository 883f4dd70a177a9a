package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func kwic() Question {
	return Question{
		Name: "kwic", Argument: "QUERY",
		Summary: "Show every occurrence of a word or phrase in context",
		Help: `Show every occurrence of a query, with the words on each side and the line to
cite. Plain words are a phrase here, and match as they are written: conservative
does not find conservation. Put OR between words to find each of them.

With --tally, list the distinct matches of a pattern such as "she was *". With
-o FILE.svg, draw where in each text the query occurs, in a colour for each
alternative; -n is then the number of documents.`,
		Example: `salient kwic 'civil war' --sort left
salient kwic reform --all-forms --sample 100 --seed 7 -o sample.xlsx
salient kwic homie --where 'speaker=Marge*' -A 1 --fields speaker
salient kwic '"* of the people"' --tally
salient kwic 'Darcy|Wickham' novel.txt -o where.svg`,
		Formats: []table.Format{table.SVG},
		Light:   true,
		Ignores: slices.Concat(ngramFlags, pruningFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			k := &concordance{
				docs:     f.docs(),
				allForms: f.asWritten(),
				tally:    f.Bool("tally", false, "list each distinct match with its count, and no lines (20 by default)"),
				near:     f.String("near", "", "keep only the lines that have this `WORD`, in any form, within the window"),
				window:   f.window(", for --near"),
				width:    f.number("width", "", query.DefaultWidth, "show up to `N` characters on each side"),
				sort:     f.choice("sort", "", "sort by the words on this `SIDE`: left or right", "left", "right"),
				sample:   f.number("sample", "", 0, "draw `N` occurrences at random"),
				seed:     f.number("seed", "", 1, "the `NUMBER` that decides the sample"),
				after:    f.number("after", "A", 0, "add the `N` rows or parts after each that has an occurrence"),
				before:   f.number("before", "B", 0, "add the `N` rows or parts before each that has an occurrence"),
				limit:    f.limit(0, "occurrences"),
				skip:     f.number("skip", "", 0, "leave out the first `N` occurrences"),
				fields:   f.citingFields(),
			}
			f.ignoredIf("without --near", func(Request) bool { return *k.near == "" }, "window")
			lineFlags := []string{"width", "sort", "sample", "seed", "after", "before", "skip", "fields"}
			f.ignoredIf("with --tally", func(Request) bool { return *k.tally }, lineFlags...)
			f.ignoredIf("on a chart", inChart, lineFlags...)
			return k.ask
		},
	}
}

type concordance struct {
	width, sample, seed, after, before, limit, skip *number

	docs            *[]string
	allForms, tally *bool
	window          *window
	near            *string
	sort            *string
	fields          *fields
	sourced         bool // a row names the member of its group that it is from
}

func (k *concordance) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	switch {
	case *k.tally:
		return k.askTally(ctx, c, r)
	case inChart(r):
		return k.askDispersion(ctx, c, r)
	}
	return k.askLines(ctx, c, r)
}

// options returns those that choose occurrences, whatever is then made of them.
func (k *concordance) options() query.KwicOptions {
	return query.KwicOptions{
		Docs: *k.docs, AllForms: *k.allForms, Near: *k.near, Left: k.window.left, Right: k.window.right, Limit: k.limit.n,
	}
}

// found says how many occurrences there are, and in how many documents.
func (k *concordance) found(c *query.Corpus, r Request, occurrences, docs int) string {
	text := fmt.Sprintf("%s of %s in %s", wording.Plural(occurrences, "occurrence"), r.Argument,
		wording.Plural(docs, unitName(c)))
	if *k.near != "" {
		text += ", with " + *k.near + " " + k.window.within()
	}
	return text
}

// method says what counted as an occurrence.
func (k *concordance) method(r Request) string {
	text := occurring(r.Argument, *k.allForms)
	if *k.near != "" {
		text += " Only those with " + *k.near + " " + k.window.within() + ", in any of its forms, were kept."
	}
	return text
}

func (k *concordance) askLines(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	if err := cmp.Or(k.width.positive("width"), k.sample.positive("sample")); err != nil {
		return nil, err
	} else if k.seed.given && !k.sample.given {
		return nil, Usagef("--seed decides a sample, and none is drawn; add --sample N")
	}
	o := k.options()
	o.Width, o.Before, o.After = k.width.n, k.before.n, k.after.n
	o.Sort, o.Skip = *k.sort, k.skip.n
	o.Sample, o.Seed = k.sample.n, uint64(k.seed.n)
	lines, err := c.Kwic(ctx, r.Argument, o)
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Columns: []table.Column{
			{Name: "doc", Kind: table.IDColumn, Group: *k.sort == ""},
			{Name: "line", Kind: table.IntColumn},
			{Name: "offset", Kind: table.IntColumn, Quiet: true},
			{Name: "left", Kind: table.BeforeColumn},
			{Name: "match", Kind: table.MatchColumn},
			{Name: "right", Kind: table.AfterColumn},
		},
		Rows:    func(emit Emit) error { return k.emit(emit, lines, r.Format == table.JSON) },
		Caption: k.found(c, r, lines.Total, lines.Docs), Method: k.method(r), Notes: lines.Notes,
	}
	drawn := lines.Total
	if k.sample.given && k.sample.n < drawn {
		drawn = k.sample.n
		a.Caption = fmt.Sprintf("A sample of %s, with seed %d, from %s", wording.Thousands(drawn), k.seed.n, a.Caption)
		a.Method += fmt.Sprintf(" Of %s, %s were drawn at random, with seed %d.",
			wording.Plural(lines.Total, "occurrence"), wording.Thousands(drawn), k.seed.n)
	}
	a.Cut = cut(lines.Listed, drawn, "occurrence")
	if k.skip.n > 0 && drawn > 0 {
		a.Cut = fmt.Sprintf("Showing %s of %s, after the first %s.", wording.Thousands(lines.Listed),
			wording.Plural(drawn, "occurrence"), wording.Thousands(min(k.skip.n, drawn)))
	}
	if r.Format == table.JSON {
		a.Columns = append(a.Columns, table.Column{Name: "start", Kind: table.IntColumn, Quiet: true},
			table.Column{Name: "end", Kind: table.IntColumn, Quiet: true})
	}
	k.sourced = r.Format == table.JSON && isGrouped(c.Settings())
	if k.sourced {
		a.Columns = append(a.Columns, sourceColumn)
	}
	return a, k.fields.addTo(a, c, r)
}

func (k *concordance) emit(emit Emit, lines *query.Concordance, withBytes bool) error {
	var cells [9]table.Cell
	for o, err := range lines.All {
		if err != nil {
			return err
		}
		var offset, start, end table.Cell
		if !o.InTitle {
			offset = table.Int(o.Place.Offset)
		}
		if !o.InTitle && !o.Neighbour {
			start, end = table.Int(o.Span.Start), table.Int(o.Span.End)
		}
		row := append(cells[:0], table.Text(o.ID), placeCell(o.Place, "line"), offset, table.Text(o.Left),
			table.Text(o.Match), table.Text(o.Right))
		if withBytes {
			row = append(row, start, end)
		}
		if k.sourced {
			row = append(row, table.Text(o.Source.ID))
		}
		if err := k.fields.emitAt(emit, o.Source, o.Place, row...); err != nil {
			return err
		}
	}
	return nil
}

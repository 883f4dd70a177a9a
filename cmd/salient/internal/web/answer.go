package web

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

// answer returns the endpoint that asks q.
func (s *Server) answer(q ask.Question) endpoint {
	return func(ctx context.Context, p params, out *reply) error {
		r, err := request(&q, p)
		if err != nil {
			return err
		}
		r.Progress = s.jobs.progress(p.job)
		r.Public, p.everyField = !isOwner(ctx), q.Name == "info"
		f := newFlags()
		form := q.Form(f)
		return s.under(ctx, p, f, func(e *edition, c *query.Corpus, given []Argument) error {
			r.Version, r.MaxHeld, r.Corpus = s.options.Version, maxRanked, e.name()
			if e.marks != nil {
				r.Marks = e.marks.Marks
			}
			a, err := form.Ask(ctx, ask.Local(c, e.stored()), r)
			if err != nil {
				return err
			}
			if form.WantsMethod() && r.Format != table.SVG {
				a = a.MethodTable()
			}
			if r.Saved {
				out.fileName = fileName(&q, r)
				out.mediaType = mediaType(out.fileName)
			}
			if r.Format == table.SVG {
				return writeChart(out, a)
			}
			options := table.Options{Caption: a.Caption, About: a.About, Page: a.Page, Command: s.command(ctx, &q, r, given)}
			return writeTable(ctx, out, a, c, r.Format, options)
		})
	}
}

// request takes the parameters that are not flags.
func request(q *ask.Question, p params) (ask.Request, error) {
	offered := []table.Format{table.JSON, table.CSV, table.TSV, table.JSONL, table.XLSX, table.HTML}
	if slices.Contains(q.Formats, table.SVG) {
		offered = append(offered, table.SVG)
	}
	name := cmp.Or(p.take(formatParam), string(table.JSON))
	format, err := table.FormatNamed(name, offered)
	if err != nil {
		return ask.Request{}, ask.Usagef("%w", err)
	}
	r := ask.Request{Format: format, Saved: format != table.JSON}
	if p.Has(widthParam) { // the chart is for a view, which shows the settings itself
		r.Unrecorded = true
		r.Width, err = strconv.Atoi(p.take(widthParam))
		if err != nil || r.Width < 1 {
			return r, ask.Usagef("%s is no width; give a number of pixels", widthParam)
		}
	}
	if q.Argument == "" {
		return r, nil
	}
	if !p.Has(queryParam) {
		return r, ask.Usagef("%s needs a query; give it as %s", q.Name, queryParam)
	}
	r.Argument = p.take(queryParam)
	return r, nil
}

func writeChart(out io.Writer, a *ask.Answer) error {
	svg, err := a.Chart()
	if err != nil {
		return err
	}
	_, err = out.Write(svg)
	return err
}

func writeTable(
	ctx context.Context, out io.Writer, a *ask.Answer, c *query.Corpus, format table.Format, options table.Options,
) error {
	w, err := table.New(out, format, a.Columns, options)
	if err != nil {
		return err
	}
	defer w.Discard()
	if err := a.Rows(func(cells ...table.Cell) error { return cmp.Or(ctx.Err(), w.Row(cells...)) }); err != nil {
		return err
	}
	notes := slices.Concat(c.Notes(), a.Notes)
	if a.Cut != "" {
		notes = append(notes, a.Cut)
	}
	for i, note := range notes {
		notes[i] = ask.WithFlags(note)
	}
	return w.Close(notes...)
}

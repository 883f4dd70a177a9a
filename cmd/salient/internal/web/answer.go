package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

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
		f := newFlags()
		form := q.Form(f)
		return s.under(ctx, p, f, func(e *edition, c *query.Corpus, given []Argument) error {
			r.Version, r.MaxHeld = s.options.Version, maxRanked
			a, err := form.Ask(ctx, ask.Local(c, e.stored()), r)
			if err != nil {
				return err
			}
			if !r.Saved {
				return writeJSON(ctx, out, a, c, s.command(&q, r, given))
			}
			out.fileName = fileName(&q, r)
			if out.mediaType = mediaType(out.fileName); r.Format != table.SVG {
				return writeTable(ctx, out, a, c, r.Format)
			}
			svg, err := a.Chart()
			if err == nil {
				_, err = out.Write(svg)
			}
			return err
		})
	}
}

// request takes the parameters that are not flags.
func request(q *ask.Question, p params) (r ask.Request, err error) {
	offered := []table.Format{table.JSON, table.CSV, table.TSV, table.JSONL, table.XLSX}
	if slices.Contains(q.Formats, table.SVG) {
		offered = append(offered, table.SVG)
	}
	if r.Format, err = table.FormatNamed(cmp.Or(p.take(formatParam), string(table.JSON)), offered); err != nil {
		return r, ask.Usagef("%w", err)
	}
	if r.Saved = r.Format != table.JSON; q.Argument != "" {
		if !p.Has(queryParam) {
			return r, ask.Usagef("%s needs a query; give it as %s", q.Name, queryParam)
		}
		r.Argument = p.take(queryParam)
	}
	return r, nil
}

// writeJSON writes the table's document with the command as its first member.
func writeJSON(ctx context.Context, out *reply, a *ask.Answer, c *query.Corpus, command string) error {
	quoted, _ := json.Marshal(command) // strings cannot fail
	brace, err := fmt.Fprintf(out, `{"command":%s`, quoted)
	if err != nil {
		return err
	}
	if err := writeTable(ctx, out, a, c, table.JSON); err != nil {
		return err
	}
	out.body[brace] = ','
	return nil
}

func writeTable(ctx context.Context, out io.Writer, a *ask.Answer, c *query.Corpus, format table.Format) error {
	w, err := table.New(out, format, a.Columns, table.Options{Caption: a.Caption})
	if err != nil {
		return err
	}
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

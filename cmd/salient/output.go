package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
)

// output holds the flags that say where an answer goes, and in what format.
type output struct {
	format, path, dir string
	offered           []table.Format
}

func bindOutput(f *ask.Flags, q *ask.Question) *output {
	o := &output{offered: q.Offers()}
	f.StringVar(&o.format, "format", "", "the `FORMAT` of the results: "+strings.Join(formatNames(o.offered), ", "))
	f.StringVarP(&o.path, "output", "o", "", "write to `FILE`, in the format that its name ends in")
	if q.PerDocument {
		f.StringVar(&o.dir, "out-dir", "", "write a complete CSV file for each document into `DIR`")
	}
	return o
}

func formatNames(formats []table.Format) (names []string) {
	for _, format := range formats {
		names = append(names, string(format))
	}
	return names
}

// request checks the flags, and returns what they ask of a question.
func (o *output) request() (r ask.Request, err error) {
	if o.path == "-" {
		o.path = ""
	}
	r = ask.Request{Format: table.Readable, Saved: o.path != "" || o.dir != "", PerDocument: o.dir != ""}
	switch {
	case o.format != "":
		r.Format, err = table.FormatNamed(o.format, o.offered)
	case o.path != "":
		r.Format, err = table.FormatOfFile(o.path, o.offered)
	case o.dir != "":
		r.Format = table.CSV
	}
	byName, _ := table.FormatOfFile(o.path, []table.Format{table.XLSX, table.HTML, table.SVG, table.MTX})
	switch {
	case err != nil:
		err = ask.Usagef("%w", err)
	case byName != "" && byName != r.Format:
		err = ask.Usagef("%s would not hold %s, as its name says, but %s; leave out --format, or change the name",
			o.path, byName, r.Format)
	case o.dir != "" && o.path != "":
		err = ask.Usagef("-o writes one file and --out-dir many; give one of them")
	case o.dir != "" && r.Format == table.SVG:
		err = ask.Usagef("--out-dir writes tables; for a chart with a panel for each document, give -o FILE.svg")
	case o.dir != "" && r.Format == table.HTML:
		err = ask.Usagef("--out-dir writes tables; for one page with every document, give -o FILE.html")
	case !r.Saved && (r.Format == table.MTX || r.Format == table.XLSX && isTerminal(os.Stdout)):
		err = ask.Usagef("the format %s needs a file; give -o FILE%s", r.Format, r.Format.Extension())
	}
	return r, err
}

// write sends an answer where the flags say.
func (o *output) write(ctx context.Context, a *ask.Answer, format table.Format, g *guard) (err error) {
	if o.dir == "" && o.path == "" {
		return render(os.Stdout, a, format)
	}
	files := &fileSet{guard: g}
	defer files.discard()
	switch {
	case o.dir != "":
		err = writeEachDocument(files, o.dir, a, format)
	case format == table.MTX:
		err = writeMatrix(files, o.path, a)
	default:
		err = files.write(o.path, func(f *os.File) error { return render(f, a, format) })
	}
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return err
	}
	if err := files.commit(); err != nil {
		return err
	}
	if o.dir != "" {
		say("", "wrote "+wording.Plural(len(files.pending), "file")+" in "+o.dir)
	} else if isTerminal(os.Stderr) {
		say("", "wrote "+o.path)
	}
	return nil
}

// render writes an answer in any format that takes one stream.
func render(f *os.File, a *ask.Answer, format table.Format) error {
	if format == table.SVG {
		svg, err := a.Chart()
		if err == nil {
			_, err = f.Write(svg)
		}
		return err
	}
	look := lookOf(f)
	if format == table.Readable && a.Text != nil {
		return renderText(f, a, look)
	}
	look.Caption, look.About, look.Page = a.Caption, a.About, a.Page
	w, err := table.New(f, format, a.Columns, look)
	if err != nil {
		return err
	}
	defer w.Discard()
	if err := a.Rows(w.Row); err != nil {
		return err
	}
	var notes []string
	if format == table.XLSX || format == table.HTML { // these travel without standard error
		for _, note := range a.Notes {
			notes = append(notes, ask.WithFlags(note))
		}
	}
	if a.Cut != "" {
		notes = append(notes, a.Cut)
	}
	return w.Close(notes...)
}

// renderText writes an answer's text exactly, or made safe for a terminal.
func renderText(out io.Writer, a *ask.Answer, look table.Options) error {
	w, terminal, open := bufio.NewWriter(out), look.Width > 0, false
	err := a.Text(func(style ask.Style, text string) {
		if terminal && text != "" {
			text = table.SafeLines(text)
			open = !strings.HasSuffix(text, "\n")
		}
		if terminal && style == ask.Prose {
			text = wrap(strings.Fields(text), min(look.Width, helpWidth)) + "\n"
		} else if look.Color && style != ask.Plain {
			text = [...]string{ask.Strong: "\x1b[1m", ask.Faint: "\x1b[2m"}[style] + text + "\x1b[0m"
		}
		_, _ = w.WriteString(text) // Flush reports any error
	})
	if open { // or the prompt would follow on the same line
		_ = w.WriteByte('\n')
	}
	return cmp.Or(err, w.Flush())
}

// writeMatrix writes a Matrix Market file, and those that label it.
func writeMatrix(files *fileSet, path string, a *ask.Answer) error {
	docsPath, termsPath := table.LabelPaths(path)
	rows, columns := table.MatrixShape(path)
	if err := cmp.Or(allowLabels(docsPath, path, rows), allowLabels(termsPath, path, columns)); err != nil {
		return err
	}
	fieldsPath := table.FieldsPath(path)
	if a.MatrixFields != nil {
		if err := allowLabels(fieldsPath, path, rows+1); err != nil {
			return err
		}
	}
	var docs, terms []string
	err := files.write(path, func(f *os.File) (err error) {
		m := table.NewMatrix(f, a.Caption)
		docs, terms, err = a.Matrix(m)
		if err != nil {
			return err
		}
		return m.Close(len(docs), len(terms))
	})
	if err != nil {
		return err
	}
	if a.MatrixFields != nil {
		err := files.write(fieldsPath, func(f *os.File) error { return render(f, a.MatrixFields, table.TSV) })
		if err != nil {
			return err
		}
	}
	if err := files.write(docsPath, func(f *os.File) error { return table.WriteLabels(f, docs) }); err != nil {
		return err
	}
	return files.write(termsPath, func(f *os.File) error { return table.WriteLabels(f, terms) })
}

// allowLabels refuses to replace a file that the user did not name, unless it
// has a line for each row or column of the matrix that is being replaced.
func allowLabels(path, matrix string, lines int) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Count(old, []byte("\n")) == lines {
		return nil
	}
	return ask.Usagef("the labels of %s would replace %s, which does not belong to it; "+
		"move that file, or give the matrix another name", matrix, path)
}

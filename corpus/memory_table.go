package corpus

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/salient-search/salient/corpus/internal/table"
)

// A MemoryTable is a table that comes from a program and not from a file, such
// as a data frame. It is not for users: the command reads Python's frames with it.
type MemoryTable struct {
	// Name is what notes call the table.
	Name    string
	Columns []string
	// Next returns a row, or io.EOF. A row has a cell in UTF-8 for each column, and
	// then a label, which is its id unless Options.ID names a column.
	Next func() ([][]byte, error)
}

// Read yields a document for each row, as for a table in a file. The options
// that apply are Text, ID, Title and Split. Next is called on another goroutine.
func (m MemoryTable) Read(ctx context.Context, o Options) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		rules, err := o.compile()
		if err != nil {
			yield(Batch{Last: true, Err: err})
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		out := make(chan []Batch, queueSize)
		go func() {
			defer close(out)
			r := reader{ctx: ctx, out: out, source: &source{rules: rules}}
			if err := r.readMemoryTable(m); err != nil {
				r.batch.Docs, r.batch.Err = nil, &FileError{Name: m.Name, Err: err}
			}
			r.batch.Last = true
			r.flush()
			r.deliver()
		}()
		for batches := range out {
			for _, b := range batches {
				if !yield(b) {
					return
				}
			}
		}
	}
}

func (r *reader) readMemoryTable(m MemoryTable) error {
	label := len(m.Columns)
	number := 0
	t, err := table.Of(slices.Clone(m.Columns), func(row *table.Row) error {
		cells, err := m.Next()
		if err != nil {
			return err
		}
		number++
		row.Number, row.Line = number, number
		for column, value := range cells {
			isUnused := column == label && r.ID != ""
			if len(value) > 0 && !isUnused {
				row.Cells = append(row.Cells, table.Cell{Column: column, Value: value})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	l := layout{name: m.Name}
	l.names.uses = map[string]int{} // there is no file, so a column may be named file or folder
	if err := r.plan(&l, t, notTable); err != nil {
		return err
	}
	if l.id < 0 {
		l.id = label
	}
	var firstEmpty []byte
	for r.ctx.Err() == nil {
		row, err := t.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := r.addRow(&l, row); err != nil {
			return err
		}
		if l.empty > 0 && firstEmpty == nil {
			firstEmpty = bytes.Clone(row.Value(l.id))
		}
	}
	if l.empty > 0 {
		r.note(m.Name, "rows with no text, kept as empty documents: %d, the first with the id %s", l.empty, firstEmpty)
	}
	return r.ctx.Err()
}

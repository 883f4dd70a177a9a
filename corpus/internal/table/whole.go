package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// A Whole gathers all of a file's cells as one text, with its titles and
// header. Each row is a paragraph, with tabs between its cells, so that no
// n-gram runs from one cell into another.
type Whole struct {
	Notes []string // what was left out
	text  strings.Builder
	begun bool // the current row has a cell
}

var errLongWhole = errors.New("over the limit of 1 GB for one document; read it with `Options.Tables` rows")

func (w *Whole) String() string { return w.text.String() }

func (w *Whole) addCell(value []byte) error {
	if len(value) == 0 {
		return nil
	}
	if w.text.Len()+len(value) > decode.MaxText {
		return errLongWhole
	}
	if w.begun {
		w.text.WriteByte('\t')
	}
	w.text.Write(value)
	w.begun = true
	return nil
}

func (w *Whole) endRow() {
	if w.begun {
		w.text.WriteString("\n\n")
	}
	w.begun = false
}

// addRows adds a table whose header has not been taken off.
func (w *Whole) addRows(t *Table) error {
	defer func() { w.Notes = append(w.Notes, t.Notes...) }()
	for {
		if err := t.advance(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, c := range t.row.Cells {
			if err := w.addCell(c.Value); err != nil {
				return err
			}
		}
		w.endRow()
	}
}

// AddCSV adds what [CSV] reads.
func (w *Whole) AddCSV(r io.Reader, sep byte) error {
	t, err := openCSV(r, sep, nil)
	if err != nil {
		return err
	}
	return w.addRows(t)
}

// AddTable adds an open table's column names and rows.
func (w *Whole) AddTable(t *Table) error {
	for _, name := range t.Columns {
		if err := w.addCell([]byte(name)); err != nil {
			return err
		}
	}
	w.endRow()
	return w.addRows(t)
}

// AddWorkbook adds every sheet, hidden or not, and then their names if there
// are several.
func (w *Whole) AddWorkbook(b *Workbook) error {
	var names []string
	p := b.newPass()
	for p.advance() {
		before := w.text.Len()
		t := &Table{limit: max(1, b.limit-int64(before))} // the sheets share it
		if err := p.sheet.open(t); err != nil {
			return err
		}
		if err := w.addRows(t); err != nil {
			return err
		}
		if w.text.Len() > before {
			names = append(names, p.sheet.name)
		}
	}
	if len(names) > 1 {
		w.text.WriteString(strings.Join(names, "\t") + "\n")
	}
	return p.err
}

// AddJSON adds the values of any JSON, at any depth, with a row for each
// object. A key is like a column's name, so it is added only the first time.
func (w *Whole) AddJSON(r io.Reader) error {
	p := &jsonParser{window: window{r: r}, line: 1}
	for !p.eof { // the text is one document, so it may as well be held at once
		if len(p.data) > decode.MaxText {
			return errLongWhole
		}
		if err := p.more(1); err != nil {
			return err
		}
	}
	keys := map[string]bool{}
	for p.peek() != 0 || p.i < len(p.data) {
		if p.peek() == ',' {
			p.i++
			continue
		}
		if err := w.addJSONValue(p, keys, 0); errors.Is(err, errShort) {
			return fmt.Errorf("line %d: %w", p.line+p.breaks, errEndsEarly)
		} else if err != nil {
			return err
		}
		w.endRow()
	}
	return nil
}

func (w *Whole) addJSONValue(p *jsonParser, keys map[string]bool, depth int) error {
	p.scratch = p.scratch[:0]
	var closing byte
	switch p.peek() {
	case '{':
		closing = '}'
		defer w.endRow()
	case '[':
		closing = ']'
	default:
		value, err := p.value(depth)
		if err != nil {
			return err
		}
		return w.addCell(value)
	}
	for first := true; ; first = false {
		if more, err := p.next(first, closing, depth); !more {
			return err
		}
		if closing == '}' {
			if err := w.addJSONKey(p, keys); err != nil {
				return err
			}
		}
		if err := w.addJSONValue(p, keys, depth+1); err != nil {
			return err
		}
	}
}

func (w *Whole) addJSONKey(p *jsonParser, keys map[string]bool) error {
	key, err := p.key()
	if err != nil || keys[string(key)] {
		return err
	}
	keys[string(key)] = true
	return w.addCell(key)
}

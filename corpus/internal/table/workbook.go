package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A Workbook is a file of sheets, each of which is a table.
type Workbook struct {
	// start begins a pass over the sheets. Some formats hold them all in one
	// stream, so a sheet can be read only until the next is asked for.
	start func() (nextSheet, error)
	limit int64 // on the bytes of a sheet's cells
}

// A nextSheet returns each sheet in turn, and then io.EOF.
type nextSheet func() (*sheet, error)

type sheet struct {
	name   string
	hidden bool
	open   func(*Table) error // sets the table's read function
}

// A pass goes through a workbook's sheets once.
type pass struct {
	next  nextSheet
	sheet *sheet   // the current one
	names []string // of those so far, quoted
	err   error
}

func (b *Workbook) newPass() *pass {
	p := new(pass)
	p.next, p.err = b.start()
	return p
}

// advance moves to the next sheet, and reports whether there is one.
func (p *pass) advance() bool {
	if p.err != nil {
		return false
	}
	s, err := p.next()
	if err != nil {
		if !errors.Is(err, io.EOF) {
			p.err = err
		}
		return false
	}
	p.sheet = s
	p.names = append(p.names, strconv.Quote(s.name))
	return true
}

// Table opens a sheet, given by name or number, or else the first visible one
// with a wanted column, or else the longest: the first sheet is often only a
// cover. The wanted names also help to find the header.
func (b *Workbook) Table(name string, wanted []string) (*Table, error) {
	if name != "" {
		return b.named(name, wanted)
	}
	longest, mostRows := 0, 0
	p := b.newPass()
	for p.advance() {
		if p.sheet.hidden {
			continue
		}
		t, err := b.withHeader(p.sheet, wanted)
		if err != nil {
			return nil, err
		}
		if len(t.Sample) > 0 && slices.ContainsFunc(t.Columns, func(name string) bool { return isWanted(name, wanted) }) {
			p.noteOthersAtEnd(t)
			return t, nil
		}
		if len(t.Sample) > mostRows {
			longest, mostRows = len(p.names), len(t.Sample)
		}
	}
	if p.err != nil || longest == 0 {
		return new(Table), p.err
	}
	t, err := b.numbered(longest, wanted)
	if err == nil {
		t.noteOthers(p.names[longest-1], p.names)
	}
	return t, err
}

// noteOthersAtEnd makes t, which reads the current sheet, go on after its last
// row to learn the names of the rest.
func (p *pass) noteOthersAtEnd(t *Table) {
	chosen := p.names[len(p.names)-1]
	t.atEnd = func() error {
		for p.advance() {
			continue
		}
		t.noteOthers(chosen, p.names)
		return p.err
	}
}

func (t *Table) noteOthers(chosen string, all []string) {
	if len(all) > 1 {
		t.note("read only the sheet %s of %s; `Options.Sheet` names another", chosen, strings.Join(all, ", "))
	}
}

// named prefers a sheet's name to its number, since a sheet may be named 2.
func (b *Workbook) named(name string, wanted []string) (*Table, error) {
	p := b.newPass()
	for p.advance() {
		if SameName(p.sheet.name, name) {
			return b.withHeader(p.sheet, wanted)
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(p.names) {
		return b.numbered(n, wanted)
	}
	return nil, fmt.Errorf("has no sheet %q; give `Options.Sheet` one of %s", name, strings.Join(p.names, ", "))
}

// numbered opens the nth sheet, from 1, which an earlier pass has seen.
func (b *Workbook) numbered(n int, wanted []string) (*Table, error) {
	p := b.newPass()
	for p.advance() {
		if len(p.names) == n {
			return b.withHeader(p.sheet, wanted)
		}
	}
	return nil, errors.Join(p.err, errors.New("changed while it was being read; try again"))
}

func (b *Workbook) withHeader(s *sheet, wanted []string) (*Table, error) {
	t := &Table{Sheet: s.name, limit: b.limit}
	if err := s.open(t); err != nil {
		return nil, err
	}
	return t, t.header(wanted)
}

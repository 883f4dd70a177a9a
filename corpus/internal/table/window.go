package table

import (
	"errors"
	"fmt"
	"io"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// errShort is a parser's request to be run again on more of the stream.
var errShort = errors.New("the row is cut short")

// A window shows a parser the unread part of a stream, so that cells can be
// slices of it.
type window struct {
	r         io.Reader
	buf, data []byte
	eof       bool
}

// more extends data, at least doubling it, so that parsing a long row again
// after each extension stays linear.
func (w *window) more(line int) error {
	n := len(w.data)
	if n > decode.MaxText {
		return fmt.Errorf("the row on line %d is over the limit of 1 GB; look there for a quote that is never closed", line)
	}
	if 2*n >= len(w.buf) {
		w.buf = make([]byte, min(max(64<<10, 2*n), decode.MaxText+1))
	}
	copy(w.buf, w.data)
	for n < len(w.buf) && !w.eof {
		m, err := w.r.Read(w.buf[n:])
		n += m
		w.eof = errors.Is(err, io.EOF)
		if err != nil && !w.eof {
			return err
		}
	}
	w.data = w.buf[:n]
	return nil
}

// parse runs a parser until it has seen enough.
func (w *window) parse(row *Row, parser func(*Row) error) error {
	for {
		row.Cells = row.Cells[:0]
		if err := parser(row); !errors.Is(err, errShort) {
			return err
		}
		if err := w.more(row.Line); err != nil {
			return err
		}
	}
}

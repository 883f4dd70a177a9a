package table

import (
	"encoding/binary"
	"math"
)

// Entries take those of a sparse matrix, row by row. Rows and columns count from 0.
type Entries interface {
	Add(row, column int, value float64) error
}

// Sparse gathers a matrix as compressed sparse rows, the form that SciPy calls
// CSR, for the [Columnar] format. The zero value is empty.
type Sparse struct {
	starts          []byte // for each row, the number of entries before it
	columns, values blocks
	entries         uint64
}

// Add implements [Entries].
func (s *Sparse) Add(row, column int, value float64) error {
	s.startRows(row + 1)
	s.entries++
	binary.LittleEndian.PutUint32(s.columns.grow(4), uint32(column))
	binary.LittleEndian.PutUint64(s.values.grow(8), math.Float64bits(value))
	return nil
}

func (s *Sparse) startRows(rows int) {
	for len(s.starts) < 8*rows {
		s.starts = binary.LittleEndian.AppendUint64(s.starts, s.entries)
	}
}

// Arrays ends a matrix of that many rows. It returns where each row starts and
// the last ends (int64), and each entry's column (int32) and value (float64).
// The numbers are little-endian, and each array comes in pieces.
func (s *Sparse) Arrays(rows int) (starts, columns, values [][]byte) {
	s.startRows(rows + 1)
	return [][]byte{s.starts}, s.columns.all(), s.values.all()
}

// blocks are bytes that grow without being copied.
type blocks struct {
	full [][]byte
	last []byte
}

const blockSize = 256 << 10

// grow adds n bytes, and returns them to be filled in.
func (b *blocks) grow(n int) []byte {
	if len(b.last)+n > cap(b.last) {
		b.full = append(b.full, b.last)
		b.last = make([]byte, 0, blockSize)
	}
	start := len(b.last)
	b.last = b.last[:start+n]
	return b.last[start:]
}

func (b *blocks) all() [][]byte { return append(b.full, b.last) }

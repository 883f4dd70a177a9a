package segment

import (
	"encoding/binary"
	"iter"

	"github.com/salient-search/salient/store"
)

// A Column is one field of every document.
type Column struct {
	codes  []int
	values *Strings
}

// Code returns a number that documents share if they share a value, or 0 for
// none. It is below Codes.
func (c Column) Code(doc int) int { return numberAt(c.codes, doc) }

// Codes returns the number of codes.
func (c Column) Codes() int { return c.values.Len() }

// Value returns the value that a code stands for.
func (c Column) Value(code int) string { return c.values.At(code) }

// numberAt reads a column, which leaves out the zeros at its end.
func numberAt(column []int, doc int) int {
	if doc < len(column) {
		return column[doc]
	}
	return 0
}

// runs encodes a column by the differences between its numbers, run-length
// encoded: pairs of varints, a step and how many numbers in a row take it. So line
// numbers, and values that never change or never repeat, take a few bytes in all.
type runs struct {
	data            []byte
	len, last, step int
	repeat          int
}

// set gives a document its number. Documents must ascend, and those left out get 0.
func (r *runs) set(doc, number int) {
	if number == 0 {
		return
	}
	if r.len < doc {
		r.add(0, 1)
		r.add(0, doc-r.len)
	}
	r.add(number, 1)
}

// add appends number, n times; n is above 1 only if number is the last.
func (r *runs) add(number, n int) {
	if number-r.last != r.step {
		r.flush()
	}
	r.step = number - r.last
	r.last = number
	r.repeat += n
	r.len += n
}

func (r *runs) flush() []byte {
	if r.repeat > 0 {
		r.data = binary.AppendVarint(r.data, int64(r.step))
		r.data = binary.AppendUvarint(r.data, uint64(r.repeat))
		r.repeat = 0
	}
	return r.data
}

func eachRun(data []byte) iter.Seq2[int, int] {
	return func(yield func(step, repeat int) bool) {
		for len(data) > 0 {
			step, a := binary.Varint(data)
			repeat, b := binary.Uvarint(data[max(a, 0):])
			if a <= 0 || b <= 0 || repeat > MaxDocs {
				store.Damaged("a column is cut short")
			}
			data = data[a+b:]
			if !yield(int(step), int(repeat)) {
				return
			}
		}
	}
}

func decodeRuns(data []byte, most int) []int {
	numbers, last := make([]int, 0, min(most, 1024*len(data))), 0
	for step, repeat := range eachRun(data) {
		if repeat > most-len(numbers) {
			store.Damaged("a column is too long")
		}
		for range repeat {
			last += step
			numbers = append(numbers, last)
		}
	}
	return numbers
}

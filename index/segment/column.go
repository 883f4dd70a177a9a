package segment

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/salient-search/salient/store"
)

// A Column is one field of every document.
type Column struct {
	codes  *numbers
	values *Strings
}

// Code returns a number that documents share if they share a value, or 0 for
// none. It is below Codes.
func (c Column) Code(doc int) int { return c.codes.at(doc) }

// Codes returns the number of codes.
func (c Column) Codes() int { return c.values.Len() }

// Value returns the value that a code stands for.
func (c Column) Value(code int) string { return c.values.At(code) }

// All yields each document that has a value, in order, with its code. For a field
// that few documents have, it is far quicker than asking for each one's Code.
func (c Column) All() iter.Seq2[int, int] {
	return func(yield func(doc, code int) bool) {
		for i, code := range c.codes.values {
			doc := i
			if c.codes.sparse {
				doc = c.codes.docs[i]
			}
			if code != 0 && !yield(doc, code) {
				return
			}
		}
	}
}

// numbers are a decoded column. A dense one has a value for each document, up to
// the last that is not 0. A sparse one has only those that are not 0, with their
// documents, so that thousands of rare fields take little memory.
type numbers struct {
	sparse bool
	docs   []int
	values []int
}

func (n *numbers) at(doc int) int {
	i, found := doc, doc < len(n.values)
	if n.sparse {
		i, found = slices.BinarySearch(n.docs, doc)
	}
	if !found {
		return 0
	}
	return n.values[i]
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

// decodeRuns decodes a column of no more than most documents.
func decodeRuns(data []byte, most int) *numbers {
	const sparseShare = 16 // a sparse column has a value for less than one document in this many
	docs, filled, value := 0, 0, 0
	for step, repeat := range eachRun(data) {
		docs += repeat
		value += step * repeat
		if step != 0 || value != 0 {
			filled += repeat
		}
	}
	if docs > most {
		store.Damaged("a column is too long")
	}
	n := &numbers{sparse: filled*sparseShare < docs}
	if !n.sparse {
		n.values = make([]int, 0, docs)
	}
	doc, value := 0, 0
	for step, repeat := range eachRun(data) {
		if n.sparse && step == 0 && value == 0 {
			doc += repeat
			continue
		}
		for range repeat {
			value += step
			n.values = append(n.values, value)
			if n.sparse {
				n.docs = append(n.docs, doc)
			}
			doc++
		}
	}
	return n
}

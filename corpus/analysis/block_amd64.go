//go:build !purego

package analysis

import "golang.org/x/sys/cpu"

// splitVector does as repeated calls of splitBlock would, while there is a
// whole block left and ample room for its forms.
func (t *byteTable) splitVector(spans []Span, text string, from int) ([]Span, int, bool) {
	if len(text)-from < blockSize || !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 {
		return spans, from, true
	}
	n, next, more := splitAVX2(&t.nibbles, spans, text, from)
	return spans[:n], next, more
}

// splitAVX2 returns the new length of spans. It may write past it, within the capacity.
//
//go:noescape
func splitAVX2(nibbles *[roles][16]byte, spans []Span, text string, from int) (n, next int, more bool)

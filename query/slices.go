package query

import "slices"

// sized returns a slice of length n, in buf if it has room. Its elements are
// as buf left them.
func sized[T any](buf []T, n int) []T { return slices.Grow(buf[:0], n)[:n] }

// one returns 1 if b is true. It compiles to no branch.
func one(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// distinct returns a few words, less their repeats.
func distinct(words []string) (out []string) {
	for _, w := range words {
		if !slices.Contains(out, w) {
			out = append(out, w)
		}
	}
	return out
}

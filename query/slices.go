package query

import "slices"

// sized returns a slice of length n, in buf if it has room. Its elements are
// as buf left them.
func sized[T any](buf []T, n int) []T { return slices.Grow(buf[:0], n)[:n] }

// distinct returns a few words, less their repeats.
func distinct(words []string) (out []string) {
	for _, w := range words {
		if !slices.Contains(out, w) {
			out = append(out, w)
		}
	}
	return out
}

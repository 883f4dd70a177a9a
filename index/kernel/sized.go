package kernel

import "slices"

// Sized returns a slice of length n, in buf if that has room. Its elements are as
// buf left them. It lets an inner loop use the same memory again and again.
func Sized[T any](buf []T, n int) []T { return slices.Grow(buf[:0], n)[:n] }

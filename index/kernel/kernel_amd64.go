//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var vector = cpu.X86.HasAVX2 //nolint:unused // the assembly reads it

// Each of these returns how many elements it has dealt with: none without AVX2.

//go:noescape
func addDense(scores []float32, counts []byte, sizes []Size, c *Curve, absent float32) int

//go:noescape
func addSparse(scores []float32, sizes []Size, docs, counts []uint32, base uint32, above float32, c *Curve) int

//go:noescape
func skipBelow(scores []float32, limit float32) int

//go:noescape
func skipPairs(first, second []uint16, a, b *Codes) int

//go:noescape
func match(block *Block, values []uint32, last uint32, at, places []uint32, from int, low int32, width uint32) (i, n int)

//go:noescape
func unpack(out []uint32, packed []byte, width uint, base uint32, running bool) int

//go:noescape
func prefetch(data unsafe.Pointer, size int)

//go:noescape
func dot(a, b []int8) (sum int32, done int)

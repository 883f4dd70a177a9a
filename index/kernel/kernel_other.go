//go:build !amd64 || purego

package kernel

import "unsafe"

func addDense([]float32, []byte, []Size, *Curve, float32) int { return 0 }

func addSparse(_ []float32, _ []Size, _, _ []uint32, _ uint32, _ float32, _ *Curve) int { return 0 }

func skipBelow([]float32, float32) int { return 0 }

func skipPairs(_, _ []uint16, _, _ *Codes) int { return 0 }

func match(_ *Block, _ []uint32, _ uint32, _, _ []uint32, from int, _ int32, _ uint32) (i, n int) {
	return from, 0
}

func unpack([]uint32, []byte, uint, uint32, bool) int { return 0 }

func prefetch(unsafe.Pointer, int) {}

func dot(_, _ []int8) (sum int32, done int) { return 0, 0 }

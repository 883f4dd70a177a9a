//go:build !purego

package panel

import "golang.org/x/sys/cpu"

func multiply(
	sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []row, floors *Lanes, floor float32,
) uint64 {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return multiplyAVX2(sums, terms, weights, slots, rows, floors, floor)
	}
	return multiplyPortable(sums, terms, weights, slots, rows, floors, floor)
}

//go:noescape
func multiplyAVX2(
	sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []row, floors *Lanes, floor float32,
) uint64

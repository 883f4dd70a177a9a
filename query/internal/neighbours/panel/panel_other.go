//go:build !amd64 || purego

package panel

func multiply(
	sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []row, floors *Lanes, floor float32,
) uint64 {
	return multiplyPortable(sums, terms, weights, slots, rows, floors, floor)
}

//go:build !purego

package lda

import "golang.org/x/sys/cpu"

func combine(out []float32, t table, weights Row) {
	if !cpu.X86.HasAVX2 {
		combinePortable(out, t, weights)
		return
	}
	combineAVX2(out[:t.width], t.cells, weights.Columns, weights.Values[:len(weights.Columns)])
}

func assign(u *update, others table, cells Row) {
	if !cpu.X86.HasAVX2 {
		assignPortable(u, others, cells)
		return
	}
	assignAVX2(u, others.cells, cells.Columns, cells.Values[:len(cells.Columns)])
}

//go:noescape
func combineAVX2(out, cells []float32, rows []uint32, weights []float32)

//go:noescape
func assignAVX2(u *update, others []float32, rows []uint32, counts []float32)

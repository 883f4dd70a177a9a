//go:build !amd64 || purego

package lda

func combine(out []float32, t table, weights Row) { combinePortable(out, t, weights) }

func assign(u *update, others table, cells Row) { assignPortable(u, others, cells) }

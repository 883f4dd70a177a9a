// Package sample holds a small corpus for trying salient: short lives of
// well-known people. The texts are model-written, so do not cite them as sources.
package sample

import "embed"

// FS holds the folder "lives". Each file is named by a year of birth and a
// person, as in 1867_marie_curie.txt, and its first line is that person's name.
//
//go:embed lives
var FS embed.FS

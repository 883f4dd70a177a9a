//go:build !linux && !darwin

package corpus

import "io/fs"

func changeTime(fs.FileInfo) int64 { return 0 }

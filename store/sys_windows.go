package store

import (
	"fmt"
	"os"
	"time"
)

// firstMap is how much of a new file is mapped. Windows makes the file that long.
const firstMap = 16 << 20

const noFollow = 0

func prefetch([]byte) {}

// replace renames from over to. Windows refuses while a reader has the file
// open, so it waits for searches to end and for a server to fall idle.
func replace(from, to string) (err error) {
	for range 300 {
		if err = os.Rename(from, to); err == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fmt.Errorf("%w; close the programs that have the index open", err)
}

// inherit has nothing to do: a file takes its access rights from its folder.
func inherit(*os.File, os.FileInfo) error { return nil }

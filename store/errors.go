package store

import (
	"errors"
	"fmt"
)

var (
	// ErrNotIndex is the cause when a file is something other than an index.
	ErrNotIndex = errors.New("is not a salient index")
	// ErrNewer is the cause when an index has a later format than Version.
	ErrNewer = errors.New("was written by a newer salient")
	// ErrDamaged is the cause when an index was cut short or altered.
	ErrDamaged = errors.New("is damaged")
	// ErrLocked is the cause when another writer is at work on an index.
	ErrLocked = errors.New("is being written")
	// ErrReadOnly is the cause when an index that is to be replaced may not be written.
	ErrReadOnly = errors.New("is read-only")
	// ErrBug is the cause when salient's own code panicked. The error has the stack.
	ErrBug = errors.New("salient has a bug")
)

func notIndex(path string) error {
	return fmt.Errorf("%s %w; name another index, or if it was an index and is now damaged, "+
		"delete it and run salient index again", path, ErrNotIndex)
}

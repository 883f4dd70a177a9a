package index

import (
	"slices"
	"sync"
)

// recent keeps the last few values that were made, for a server whose users
// go back and forth between settings.
type recent[T any] struct {
	mu     sync.Mutex
	values []T
}

// get returns the value that matches, or else creates one and keeps it.
func (r *recent[T]) get(match func(T) bool, create func() (T, error)) (T, error) {
	const most = 4
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.values, match)
	if i >= 0 {
		return r.values[i], nil
	}
	v, err := create()
	if err == nil {
		r.values = append([]T{v}, r.values[:min(len(r.values), most-1)]...)
	}
	return v, err
}

package index

import (
	"sync"
	"sync/atomic"
)

// recent keeps the last few values that were made, for a server whose users
// go back and forth between settings.
type recent[T any] struct {
	mu     sync.Mutex // held while a value is made
	values atomic.Pointer[[]T]
}

// get returns the value that matches, or else creates one and keeps it.
func (r *recent[T]) get(match func(T) bool, create func() (T, error)) (T, error) {
	const most = 4
	if v, ok := r.find(match); ok { // with no lock, which searches on several cores would fight over
		return v, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if v, ok := r.find(match); ok {
		return v, nil
	}
	v, err := create()
	if err == nil {
		old := r.all()
		r.values.Store(new(append([]T{v}, old[:min(len(old), most-1)]...)))
	}
	return v, err
}

func (r *recent[T]) find(match func(T) bool) (v T, ok bool) {
	for _, v := range r.all() {
		if match(v) {
			return v, true
		}
	}
	return v, false
}

func (r *recent[T]) all() []T {
	if values := r.values.Load(); values != nil {
		return *values
	}
	return nil
}

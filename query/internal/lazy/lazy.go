// Package lazy keeps values that take long to work out, from the first time that
// they are needed.
package lazy

import "sync"

// A Value is made by the first Get that succeeds. Unlike with sync.OnceValues, a
// try that was cancelled does not spoil the later ones.
type Value[T any] struct {
	mu    sync.Mutex
	made  bool
	value T
}

// Get returns the value, and calls create if it has yet to be made.
func (v *Value[T]) Get(create func() (T, error)) (value T, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.made {
		return v.value, nil
	}
	value, err = create()
	if err == nil {
		v.value, v.made = value, true
	}
	return value, err
}

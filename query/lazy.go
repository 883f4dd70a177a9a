package query

import "sync"

// A lazy holds a value from the first time that making it succeeds. Unlike
// with sync.OnceValues, a cancelled try does not spoil the later ones.
type lazy[T any] struct {
	mu    sync.Mutex
	made  bool
	value T
}

func (l *lazy[T]) get(create func() (T, error)) (value T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.made {
		l.value, err = create()
		l.made = err == nil
	}
	return l.value, err
}

package store

import (
	"fmt"
	"io/fs"
	"runtime/debug"
)

// Reading a word is too small a step to return an error, so damage travels as
// a panic, and Guard turns it into one. These are the kinds of panic that Guard
// tells apart.
type (
	// damage says which stored bytes are wrong.
	damage string
	// A bug is any other panic in our code, with the stack on which it began.
	bug struct {
		value any
		stack []byte
	}
	// A callerPanic began in a function that the caller gave us.
	callerPanic struct{ value any }
)

// Damaged reports that stored bytes are wrong, by a panic that Guard turns
// into an error.
func Damaged(format string, args ...any) {
	panic(damage(fmt.Sprintf(format, args...)))
}

// Guard runs fn, which may read the file's blobs, and keeps the file open
// meanwhile. Damage that fn meets comes back as ErrDamaged, and any other panic
// as ErrBug. Each goroutine that reads needs its own Guard. A nil File stands
// for data in memory.
func (f *File) Guard(fn func() error) (err error) {
	path := "the index"
	if f != nil {
		if !f.acquire() {
			return fmt.Errorf("%s: %w", f.path, fs.ErrClosed)
		}
		defer f.release() //nolint:errcheck // nothing is lost if a read-only file fails to close
		path = f.path
	}
	// If the file is cut short while it is mapped, reading past its end faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch p := Classify(recover()).(type) {
		case damage:
			err = fmt.Errorf("%s %w (%s); restore a copy, or delete it and rebuild it with salient index",
				path, ErrDamaged, p)
		case bug:
			err = fmt.Errorf("%w (%v); your files are unharmed. Please report it, with these lines:\n%s",
				ErrBug, p.value, p.stack)
		case callerPanic:
			panic(p.value)
		}
	}()
	return fn()
}

// Classify takes what recover returned, and says what kind of panic it was.
// Call it in the deferred function, while the stack still shows where the panic
// began. A goroutine can pass the result to another that is inside Guard, which
// then panics with it.
func Classify(recovered any) any {
	switch p := recovered.(type) {
	case nil, damage, bug, callerPanic:
		return p
	case interface{ Addr() uintptr }: // a fault, which only a mapped file can cause
		return damage("part of it is missing, or its disk cannot read it")
	}
	return bug{recovered, debug.Stack()}
}

// CallOut runs a function that the caller gave us. If that panics, the fault is
// neither ours nor the file's, so the panic passes through Guard.
func CallOut(fn func()) {
	defer func() {
		if p := recover(); p != nil {
			panic(callerPanic{p})
		}
	}()
	fn()
}

// boltPanicIsDamage is deferred around calls that have bbolt read its pages.
// Those have no checksums, and bbolt panics when one makes no sense.
func boltPanicIsDamage() {
	if p := recover(); p != nil {
		Damaged("%v", p)
	}
}

// Package misuse marks the errors that asking differently would mend.
package misuse

import (
	"errors"
	"fmt"
)

// Err matches every error that this package makes.
var Err = errors.New("wrong usage")

type marked struct{ error }

func (e marked) Is(target error) bool { return target == Err }
func (e marked) Unwrap() error        { return e.error }

// Errorf formats as fmt.Errorf does.
func Errorf(format string, args ...any) error { return marked{fmt.Errorf(format, args...)} }

// Wrap marks err, unless it is nil.
func Wrap(err error) error {
	if err == nil {
		return nil
	}
	return marked{err}
}

package query

import (
	"errors"
	"fmt"
)

// ErrUsage matches any error that a setting, name or query caused, and that
// asking differently would mend.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (e usageError) Is(target error) bool { return target == ErrUsage }
func (e usageError) Unwrap() error        { return e.error }

// Usagef returns an error that matches ErrUsage. It formats as fmt.Errorf does.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Package fault turns a panic into an error, so that a bug in assay costs one
// file or one request and not the process. Every goroutine that handles the
// user's text runs it under Guard.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Error is a panic that Guard caught.
type Error struct {
	Cause any
	Stack []byte
}

func (e *Error) Error() string {
	return fmt.Sprintf("internal error, which is a bug in assay: %v", e.Cause)
}

// Guard returns the error of run, or an *Error if it panics. Whatever run locks,
// it must unlock with defer.
func Guard(run func() error) (err error) {
	defer Catch(&err)
	return run()
}

// Catch is Guard for the function that defers it.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = &Error{Cause: cause, Stack: debug.Stack()}
	}
}

// Package fault turns a panic into an error, so that a bug in assay costs one
// function, file or request and not the process. Every goroutine that handles the
// user's text runs it under Guard.
package fault

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// shownFrames is enough to find the cause, and short enough for a summary.
const shownFrames = 4

// Error is a panic that Guard caught.
type Error struct {
	Cause any
	Stack []byte
	// origin names the innermost functions, for a user's report of the bug.
	origin string
}

func (e *Error) Error() string {
	return fmt.Sprintf("internal error, which is a bug in assay: %v (in %s)", e.Cause, e.origin)
}

// Guard returns the error of run, or an *Error if it panics. Whatever run locks,
// it must unlock with defer.
func Guard(run func() error) (err error) {
	defer Catch(&err)
	return run()
}

// Try is Guard for work that has no error of its own.
func Try(work func()) (err error) {
	defer Catch(&err)
	work()
	return nil
}

// Catch is Guard for the function that defers it.
func Catch(err *error) {
	if cause := recover(); cause != nil {
		*err = &Error{Cause: cause, Stack: debug.Stack(), origin: origin()}
	}
}

// origin names the innermost functions of the panic under way.
func origin() string {
	const ownFrames = 3 // Callers, origin and Catch
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	var places []string
	for more := true; more && len(places) < shownFrames; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			name := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:]
			places = append(places, fmt.Sprintf("%s:%d", name, frame.Line))
		}
	}
	return strings.Join(places, " < ")
}

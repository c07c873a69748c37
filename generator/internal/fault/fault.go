// Package fault turns a panic in assay into an error, so that it costs one piece
// of work and not the process.
package fault

import (
	"fmt"
	"runtime"
	"strings"
)

// shownFrames is enough to find the cause, and short enough for a summary.
const shownFrames = 4

// Catch does some work, and returns an error that names its panic, if any.
func Catch(work func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error, which is a bug in assay: %v (in %s)", value, origin())
		}
	}()
	work()
	return nil
}

// origin names the innermost functions of the panic under way.
func origin() string {
	const ownFrames = 3 // Callers, origin and the deferred function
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

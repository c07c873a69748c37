package probe

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"assay/internal/engine/golang/worker/ids"
	"assay/internal/engine/plan"
)

// systemLog is internal/testlog.Interface, through which package os tells go
// test what a program is about to read. It shows what libraries do, which no rewrite reaches.
type systemLog interface {
	Getenv(key string)
	Stat(file string)
	Open(file string)
	Chdir(dir string)
}

// setSystemLog is set by a file that only a worker's build has, since the
// linker must be told to allow it.
var setSystemLog func(systemLog)

type watcher struct{}

func (watcher) Getenv(key string) {
	if r := current; r != nil && (r.Test.unwatched || slices.Contains(r.Test.variables, key)) {
		return
	}
	Use(ids.EnvPrefix + key)
	if isConfigured(key) {
		// A name that no variable can have is unset everywhere.
		_ = os.Setenv(key, Settings["ASSAY_CONFIGURED"])
	}
}

func (watcher) Stat(file string) { noteOutside("os.Stat", file) }

func (watcher) Open(file string) {
	if loading {
		noteLeak(file)
	}
	noteOutside("os.Open", file)
}

func (watcher) Chdir(dir string) { Note(plan.Effect{Kind: "process", Via: "os.Chdir", On: dir}) }

// LookAway leaves what is read unnoted until its result is called. A new router may ask for the working folder, and do nothing with it.
func LookAway() func() { return StandIn(nil).lookAway() }

// isConfigured reports whether the machine that the worker imitates has a variable which is unset here.
func isConfigured(key string) bool {
	if Settings["ASSAY_CONFIGURED"] == "" || Mocks(ids.EnvPrefix+key) {
		return false
	}
	// Tests that depend on these skip themselves where they are set.
	if slices.Contains(strings.Fields(Settings["ASSAY_UNSET"]), key) {
		return false
	}
	_, isSet := syscall.Getenv(key)
	return !isSet && forProject()
}

func noteOutside(via, file string) {
	if r := current; r != nil && !Inside(file) && file != nowhere() && !r.Test.unwatched {
		r.Overread = true
		Note(pathEffect("read", via, file))
	}
}

// forProject reports whether the project's own code is among the callers.
func forProject() bool {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		isAdded := strings.Contains(frame.File, "assayworker") || strings.Contains(frame.File, "/vendor/")
		if !isAdded && within(Settings["ASSAY_PROJECT_DIR"], frame.File) {
			return true
		}
	}
	return false
}

// Package worker starts and supervises the processes that run plans.
//
// A worker reads requests from descriptor 3 and answers on descriptor 4, so
// that the code under test keeps its own standard streams. Each message is one
// line of JSON, written unbuffered. First the worker loads the module and sends
// a Hello. Then it answers each plan.Run with one plan.Outcome, in order, and
// exits at the end of its input. Requests are pipelined. The supervisor owns the
// process: one that dies or falls silent is replaced, at the cost of one plan.
//
// A worker that the project's runner hosts may be a child of the runner's, and lack
// those descriptors. It opens the pipes "requests" and "answers" in the folder
// ASSAY_PIPES. An empty line from a worker says that it is loading modules, and
// gives it as much time for its next answer as a start has.
//
// A worker starts in an empty scratch folder, which is also its HOME and TMPDIR.
// Beside TZ and LC_ALL, two variables tell it which machine to imitate:
//
//   - ASSAY_CLOCK_SHIFT is a number of seconds to add to every clock that a plan
//     does not mock, whoever reads it, and while the module loads too.
//   - ASSAY_CONFIGURED stands for a machine on which the application is in use.
//     Its value is that of each variable which the project's code asks for and
//     which nothing has set. A fixed path that the code asks about exists.
package worker

import (
	"encoding/json"
	"slices"
	"strings"
)

// Spec says how to start a worker.
type Spec struct {
	Argv []string
	// Env is added to a scrubbed environment, as "NAME=value".
	Env []string
	// Dir, if set, replaces the scratch folder as the working folder.
	Dir string
	// Hosted says that the command is the project's test runner.
	Hosted bool
	// Renders says that its plans may render views.
	Renders bool
	// Travels says that it heeds plan.Run.Machine, and is so slow to start that one must serve as every witness.
	Travels bool
	// Writable lists the folders that it may change, besides its home.
	Writable []string
}

// Prepend puts a text, which ends in its separator, ahead of the value that a variable has.
func (s *Spec) Prepend(variable, text string) {
	value := ""
	for _, setting := range s.Env {
		if own, ok := strings.CutPrefix(setting, variable+"="); ok {
			value = own
		}
	}
	s.Env = append(slices.Clip(s.Env), variable+"="+text+value)
}

// Hello is a worker's first message.
type Hello struct {
	// Error says why the module did not load, in words for the user.
	Error string `json:"error,omitempty"`
	// Report is whatever the language wants to know about the loaded module.
	Report json.RawMessage `json:"report,omitempty"`
}

// Package codeactions holds assay's operations, one a file: when each is
// offered, what it runs, its edits and marks, and what it has to say. An edge,
// such as the command line or the language server, decodes a request, calls one
// method of Session and encodes what comes back.
//
// Each operation returns its result, which is the document that --json prints,
// and an Outcome. The package knows no protocol. Listing offers runs nothing.
package codeactions

import (
	"context"
	"path/filepath"
	"time"

	"assay/generator"
	"assay/internal/diagnostics"
)

// Session is what an edge lends to an operation. Operations do not change it.
type Session struct {
	// Dir is the folder that relative paths start from, in requests and results.
	Dir string
	// Overlay holds an editor's unsaved text, by absolute path.
	Overlay map[string][]byte
	// Settings apply to the operations that take a Place, and no request of their own.
	Settings Settings
	// Workspace keeps the marks that operations leave. Without one they leave
	// none. RunTests and RefreshCoverage need one.
	Workspace *diagnostics.Workspace

	// Memory, which needs a Workspace, makes the session an editor's: it keeps new tests open to review,
	// asks before it pins a changed result, and holds the verdicts and the last report.
	Memory *Memory
	// CanAsk says that the editor prompts for what a command lacks.
	CanAsk bool

	// Apply makes the edits, as Save does. Nil is a dry run.
	Apply func(context.Context, []Edit) error
	// Interrupted, if set, has a Generate that is cancelled apply the tests of the files that it had finished, and is told of them.
	Interrupted func(Outcome)
	// Progress, if set, is told of each step.
	Progress func(Progress)
	// Note, if set, is told at once of what the user should know.
	Note func(string)
}

// Settings are the user's standing choices. Each is as in generator.Request.
type Settings struct {
	Framework  string
	Budget     time.Duration
	Unconfined bool
}

// Place is a file, by its real path, narrowed to a Symbol or a Line if one is set.
type Place struct {
	Path, Symbol string
	Line         int
}

// Progress describes the work under way. Only Message is always set.
type Progress = generator.Progress

// Outcome is what an operation has to say, besides its result.
type Outcome struct {
	Answer Answer
	// Message is one plain account of what happened.
	Message string
	// Warning says that Message needs the user's attention.
	Warning bool
	// Report, where set, is the full account, for a terminal.
	Report string
	// Details are for a log.
	Details []string
	// Edits were given to Apply. The file to show comes first.
	Edits []Edit
	// Page, where set, is the full account for an editor.
	Page *Page
	// Offers are what to do next. IsQuestion says that Message asks the user to choose one.
	Offers     []Offer
	IsQuestion bool
}

// Answer is an operation's reply to the question that it stands for, such as
// "is this change done?".
type Answer int

// The answers.
const (
	NoAnswer Answer = iota
	Yes
	No
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

func (s Session) report(step string) {
	if s.Progress != nil {
		s.Progress(Progress{Message: step})
	}
}

func (s Session) note(text string) {
	if s.Note != nil {
		s.Note(text)
	}
}

// path resolves a name in a result.
func (s Session) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/workspace/project"
)

// command declares one command.
type command struct {
	// title heads the progress display.
	title string
	// arguments and doc are the manual's cells.
	arguments, doc string
	// needsFile refuses a call that names no file.
	needsFile bool
	// edits makes it wait for other commands that edit, and then see their edits.
	edits bool
	// run decodes the argument and calls one operation. The result is sent as
	// encoding/json writes it. An error is shown to the user as it is.
	run func(context.Context, *call) (any, codeactions.Outcome, error)
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

// target is the argument that every command takes. Line counts from 1.
type target struct {
	URI    string `json:"uri"`
	Symbol string `json:"symbol,omitempty"`
	Line   int    `json:"line,omitempty"`
	Fix    bool   `json:"fix,omitempty"`
}

// call is one run of a command.
type call struct {
	*server
	*progress
	target
	at *snapshot
	// path is the real path of the target's URI, or "" if there is none.
	path string
	// dir is the workspace folder that holds path, or else the first one.
	dir      string
	argument json.RawMessage
}

// decode reads the fields that a command takes besides those of target.
func (c *call) decode(into any) error { return decodeParams(c.argument, into) }

func (c *call) place() codeactions.Place {
	return codeactions.Place{Path: c.path, Symbol: c.Symbol, Line: c.Line}
}

// session lends the editor's state to an operation.
func (c *call) session() codeactions.Session {
	return codeactions.Session{
		Dir:       c.dir,
		Overlay:   c.at.unsaved(),
		Settings:  c.at.settings.Settings,
		Workspace: c.workspace,
		Apply:     c.apply,
		Progress:  func(p codeactions.Progress) { c.report(p.Message, p.Fraction) },
	}
}

// failure is the result of a command that could not run or finish.
type failure struct {
	Error string `json:"error"`
}

type executeParams struct {
	Command       string
	Arguments     []json.RawMessage
	WorkDoneToken any
}

func (s *server) executeCommand(ctx context.Context, at *snapshot, params executeParams) (any, error) {
	declared, ok := commands[params.Command]
	if !ok {
		return nil, invalidParams("unknown command %q; assay has %s", params.Command, strings.Join(commandNames(), ", "))
	}
	c, err := s.newCall(at, declared, params)
	if err != nil {
		return nil, err
	}
	ctx, display, done := s.startProgress(ctx, declared.title, params.WorkDoneToken)
	defer done()
	c.progress = display

	var result any
	err = s.guarded(params.Command, func() error {
		result, err = c.perform(ctx, declared)
		return err
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		// Not every editor shows a failed request, and those that do would show it twice.
		s.say(protocol.MessageTypeError, err.Error())
		result = failure{err.Error()}
	}
	return plainJSON(result), nil
}

func (s *server) newCall(at *snapshot, declared command, params executeParams) (*call, error) {
	c, arguments := &call{server: s, at: at}, params.Arguments
	if len(arguments) > 0 && json.Unmarshal(arguments[0], &c.URI) != nil {
		c.argument = arguments[0]
		if err := c.decode(&c.target); err != nil {
			return nil, err
		}
	}
	if c.path = pathOf(c.URI); filepath.IsAbs(c.URI) {
		c.path = project.RealPath(c.URI)
	}
	switch {
	case c.path != "":
		c.dir = at.dirOf(c.path)
	case c.URI != "":
		return nil, invalidParams("%s is not a file on this machine; save it first", c.URI)
	case declared.needsFile:
		return nil, invalidParams(`%s needs an argument such as {"uri": "file:///project/a.py"}`, params.Command)
	case len(at.folders) > 0:
		c.dir = at.folders[0].path
	default:
		for path := range at.documents {
			c.dir = max(c.dir, at.dirOf(path))
		}
	}
	return c, nil
}

func (c *call) perform(ctx context.Context, declared command) (any, error) {
	if !c.at.settings.allowRun {
		return nil, errors.New("nothing was run: assay.allowRun is off, as it is in a folder that is not trusted")
	}
	if c.dir == "" {
		return nil, errors.New("there is no project to work on: open a folder or a file first")
	}
	if declared.edits {
		select {
		case c.turn <- struct{}{}:
			defer func() { <-c.turn }()
			c.at = c.state.Load()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	result, outcome, err := declared.run(ctx, c)
	if err != nil {
		return nil, err
	}
	c.tell(ctx, outcome)
	return result, nil
}

// tell shows the first file that was edited, and says how an operation went.
func (c *call) tell(ctx context.Context, outcome codeactions.Outcome) {
	if len(outcome.Edits) > 0 {
		c.show(ctx, outcome.Edits[0])
	}
	for _, detail := range outcome.Details {
		c.log("%s", detail)
	}
	kind := protocol.MessageTypeInfo
	if outcome.Warning {
		kind = protocol.MessageTypeWarning
	}
	c.say(kind, outcome.Message)
}

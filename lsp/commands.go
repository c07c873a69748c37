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
	// quiet makes it show no progress.
	quiet bool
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
	codeactions.Options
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
	session := c.sessionAt(c.dir)
	session.Overlay, session.Settings, session.Apply = c.at.unsaved(), c.at.settings.Settings, c.apply
	session.Interrupted = func(kept codeactions.Outcome) { c.tell(c.life, kept) }
	session.Progress = func(p codeactions.Progress) {
		if p.File != "" && filepath.Join(c.dir, p.File) != c.path {
			p.Message = p.File + ": " + p.Message
		}
		c.report(p.Message, p.Fraction)
	}
	return session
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
	if c.progress = (&progress{server: s}); !declared.quiet {
		var done func()
		ctx, c.progress, done = s.startProgress(ctx, declared.title, params.WorkDoneToken)
		defer done()
	}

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
	c.publisher.wake(true)
	if len(outcome.Edits) > 0 {
		c.show(ctx, outcome.Edits[0])
	}
	for _, detail := range outcome.Details {
		c.log("%s", detail)
	}
	if outcome.Page != nil {
		c.sendPage(outcome.Page, false)
	}
	kind := protocol.MessageTypeInfo
	if outcome.Warning {
		kind = protocol.MessageTypeWarning
	}
	switch {
	// Neovim stops the user until a button is chosen.
	case len(outcome.Offers) > 0 && present(c.can.Window.ShowMessage) && (outcome.IsQuestion || !c.can.isNeovim):
		c.background("window/showMessageRequest", func(ctx context.Context) { c.offer(ctx, kind, outcome) })
	case outcome.Message != "":
		c.say(kind, outcome.Message)
	}
}

// offer shows a message with a button for each offer, and runs the one that is chosen. No command waits for it.
func (c *call) offer(ctx context.Context, kind protocol.MessageType, outcome codeactions.Outcome) {
	params := &protocol.ShowMessageRequestParams{Type: kind, Message: printable(outcome.Message)}
	for _, offer := range outcome.Offers {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: printable(offer.Title)})
	}
	var chosen struct{ Title string }
	if _, err := c.conn.Call(ctx, "window/showMessageRequest", params, &chosen); err != nil {
		c.say(kind, outcome.Message)
	}
	for _, offer := range outcome.Offers {
		if at := c.state.Load(); printable(offer.Title) == chosen.Title {
			command := at.commandFor(at.uriOf(c.dir), offer)
			if _, err := c.executeCommand(ctx, at, executeParams{Command: command.Command, Arguments: []json.RawMessage{json.RawMessage(command.Arguments[0])}}); err != nil {
				c.log("%s: %v", offer.Title, err)
			}
			// A look at the report is no answer.
			if outcome.IsQuestion && offer.Command == codeactions.ShowReport {
				c.offer(ctx, kind, outcome)
			}
		}
	}
}

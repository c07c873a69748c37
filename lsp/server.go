// Package lsp is assay's language server. It is the only package that knows
// the protocol's types: features are written elsewhere, in plain terms.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/internal/mirror"
	"assay/internal/warm"
)

// The workers of the last files that got tests stay loaded for the next request.
const (
	warmFiles = 2
	warmFor   = 3 * time.Minute
)

// ErrNoShutdown says that the client sent exit without asking to shut down.
var ErrNoShutdown = errors.New("the client sent exit before shutdown")

type server struct {
	version string
	conn    jsonrpc2.Conn
	client  protocol.Client
	// life ends when the client leaves. All work derives from it.
	life context.Context
	end  context.CancelCauseFunc

	// Only the goroutine that reads messages uses phase.
	phase phase
	// stateMu orders the writers of state. Readers need no lock.
	stateMu sync.Mutex
	state   atomic.Pointer[snapshot]
	// These two are set by initialize, before any other handler runs.
	can             capabilities
	startupSettings json.RawMessage
	// settingsAsked lets newer settings outrank a late answer.
	settingsAsked atomic.Int64
	warned        sync.Map

	workspace *diagnostics.Workspace
	publisher *publisher
	memory    codeactions.Memory
	// reportFolder is made for the first report that is shown as a file.
	reportFolder func() (string, error)

	// cancels holds a context.CancelFunc by request id or progress token.
	cancels sync.Map
	tokens  atomic.Int64
	// turn lets one command at a time edit files.
	turn chan struct{}

	workMu sync.Mutex
	work   sync.WaitGroup
	closed bool
}

// Serve speaks the Language Server Protocol until the client exits or closes
// in, or ctx ends. When it returns, every process that it started has ended.
// version is reported to the client.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	s := &server{version: version, turn: make(chan struct{}, 1)}
	shelf := warm.NewShelf(warmFiles, warmFor)
	defer shelf.Close()
	s.life, s.end = context.WithCancelCause(warm.With(ctx, shelf))
	s.state.Store(&snapshot{documents: map[string]*document{}, settings: defaultSettings()})
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.end), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.publisher = &publisher{server: s, signal: make(chan struct{}, 1), abandon: func() {}, sent: map[string]published{}}
	s.workspace = diagnostics.New(s.life, diagnostics.Options{
		Watch:   true,
		Changed: func() { s.publisher.wake(true) },
		Problem: func(err error) { s.say(protocol.MessageTypeWarning, err.Error()) },
	})
	defer s.workspace.Close()
	removeReports := func() {}
	defer func() { removeReports() }()
	s.reportFolder = sync.OnceValues(func() (string, error) {
		dir, remove, err := mirror.Scratch("report")
		if err == nil {
			removeReports = remove
		}
		return dir, err
	})
	s.conn.Go(s.life, s.handle)

	<-s.life.Done()
	s.workMu.Lock()
	s.closed = true
	s.workMu.Unlock()
	s.work.Wait()
	if err := context.Cause(s.life); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// begin counts a piece of work that Serve must wait for, unless it is too late.
// The work ends with s.work.Done.
func (s *server) begin() bool {
	s.workMu.Lock()
	defer s.workMu.Unlock()
	if !s.closed {
		s.work.Add(1)
	}
	return !s.closed
}

// background runs work apart from the reading goroutine, where a call to the
// client would deadlock.
func (s *server) background(name string, work func(context.Context)) {
	if !s.begin() {
		return
	}
	go func() {
		defer s.work.Done()
		_ = s.guarded(name, func() error { work(s.life); return nil })
	}()
}

// sessionAt lends what the editor has shown so far, for work in a folder.
func (s *server) sessionAt(dir string) codeactions.Session {
	return codeactions.Session{Dir: dir, Workspace: s.workspace, Memory: &s.memory, CanAsk: s.can.Experimental.AssayViews}
}

package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"assay/internal/fault"
)

// A notification runs on the reading goroutine, so it sees messages in order.
// It must be quick, and must not call the client.
type notification func(s *server, params []byte) error

// A request runs beside later messages, on the snapshot of when it arrived.
type request func(ctx context.Context, s *server, at *snapshot, params []byte) (any, error)

var notifications = map[string]notification{
	"initialized":                         onNotification((*server).initialized),
	"$/cancelRequest":                     onNotification((*server).cancelRequest),
	"window/workDoneProgress/cancel":      onNotification((*server).cancelProgress),
	"textDocument/didOpen":                onNotification((*server).didOpen),
	"textDocument/didChange":              onNotification((*server).didChange),
	"textDocument/didClose":               onNotification((*server).didClose),
	"textDocument/didSave":                onNotification((*server).didSave),
	"workspace/didChangeWatchedFiles":     onNotification((*server).didChangeFiles),
	"workspace/didChangeConfiguration":    onNotification((*server).didChangeConfiguration),
	"workspace/didChangeWorkspaceFolders": onNotification((*server).didChangeFolders),
}

var requests = map[string]request{
	"textDocument/codeAction":  onRequest((*server).codeAction),
	"textDocument/codeLens":    onRequest((*server).codeLens),
	"textDocument/hover":       onRequest((*server).hover),
	"textDocument/diagnostic":  onRequest((*server).pullDiagnostics),
	"assay/coverage":           onRequest((*server).lineCoverage),
	"workspace/executeCommand": onRequest((*server).executeCommand),
}

// Parameters are decoded into assay's own types. The library's lose the
// client's spelling of a URI, and read a malformed edit as a different edit.
func decodeParams(data []byte, into any) error {
	if len(data) == 0 || string(data) == "[]" {
		return nil
	}
	if err := json.Unmarshal(data, into); err != nil {
		return invalidParams("%v", err)
	}
	return nil
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

func onNotification[P any](handle func(*server, P)) notification {
	return func(s *server, data []byte) error {
		var params P
		err := decodeParams(data, &params)
		if err == nil {
			handle(s, params)
		}
		return err
	}
}

func onRequest[P any](handle func(*server, context.Context, *snapshot, P) (any, error)) request {
	return func(ctx context.Context, s *server, at *snapshot, data []byte) (any, error) {
		var params P
		if err := decodeParams(data, &params); err != nil {
			return nil, err
		}
		return handle(s, ctx, at, params)
	}
}

func (s *server) handle(pooled context.Context, message *jsonrpc2.Request) (result any, err error) {
	defer fault.Catch(&err) // for initialize and shutdown
	method := strings.Clone(message.Method())
	if !message.IsCall() {
		// An error from a notification would end the connection.
		if err := s.guarded(method, func() error { return s.notified(method, message.Params()) }); err != nil {
			s.log("%s: %v", method, err)
		}
		return nil, nil
	}
	switch {
	case method == "initialize" && s.phase == starting:
		return s.initialize(message.Params())
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == stopping || method == "initialize":
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s is out of order", method)
	case method == "shutdown":
		s.shutdown()
		return nil, nil
	case requests[method] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "assay does not serve %s", method)
	case !s.begin():
		return nil, protocol.ErrRequestCancelled
	}
	defer s.work.Done()
	// Nothing derives from the pooled context: it is recycled with the request.
	ctx, done := s.cancellable(s.life, message.ID())
	defer done()
	at := s.state.Load()
	jsonrpc2.Async(pooled)

	err = s.guarded(method, func() error {
		result, err = requests[method](ctx, s, at, message.Params())
		return err
	})
	var coded *jsonrpc2.Error
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		return nil, protocol.ErrRequestCancelled
	case errors.As(err, &coded):
		return nil, coded
	}
	return nil, jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
}

func (s *server) notified(method string, params []byte) error {
	switch {
	case method == "exit" && s.phase == stopping:
		s.end(context.Canceled)
	case method == "exit":
		s.end(ErrNoShutdown)
	case s.phase == serving && notifications[method] != nil:
		return notifications[method](s, params)
	}
	return nil
}

// guarded turns a panic into an error, so that one fault costs one answer.
func (s *server) guarded(name string, run func() error) error {
	err := fault.Guard(run)
	if bug, ok := errors.AsType[*fault.Error](err); ok {
		s.log("%s: %v\n%s", name, bug.Cause, bug.Stack)
		return fmt.Errorf("%s: %w; the log has the details", name, err)
	}
	return err
}

// cancellable returns a context that the client can cancel by naming key.
func (s *server) cancellable(parent context.Context, key any) (context.Context, func()) {
	ctx, cancel := context.WithCancel(parent)
	s.cancels.Store(key, cancel)
	return ctx, func() {
		s.cancels.Delete(key)
		cancel()
	}
}

func (s *server) cancel(key any) {
	stored, _ := s.cancels.Load(key)
	if cancel, ok := stored.(context.CancelFunc); ok {
		cancel()
	}
}

func (s *server) cancelRequest(params struct{ ID any }) {
	switch id := params.ID.(type) {
	case float64:
		s.cancel(jsonrpc2.NewNumberID(int64(id)))
	case string:
		s.cancel(jsonrpc2.NewStringID(id))
	}
}

func (s *server) log(format string, args ...any) {
	message := printable(fmt.Sprintf(format, args...))
	_ = s.client.LogMessage(s.life, &protocol.LogMessageParams{Type: protocol.MessageTypeLog, Message: message})
}

// say shows the user a message.
func (s *server) say(kind protocol.MessageType, message string) {
	_ = s.client.ShowMessage(s.life, &protocol.ShowMessageParams{Type: kind, Message: printable(message)})
}

// printable mends bytes that are not UTF-8, which the encoder would refuse.
func printable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

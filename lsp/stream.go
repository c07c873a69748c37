package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// stream answers a frame of bad JSON and reads on, where the library would end
// the connection. It also tells the server when the client has gone.
type stream struct {
	jsonrpc2.Stream
	frames frameReader
	ended  func(error)
}

type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

type pipes struct {
	io.Reader
	io.Writer
}

// Close leaves both ends to their owner.
func (pipes) Close() error { return nil }

func newStream(in io.Reader, out io.Writer, ended func(error)) *stream {
	inner := jsonrpc2.NewHeaderStream(pipes{in, out})
	frames, _ := inner.(frameReader)
	return &stream{inner, frames, ended}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.frames.ReadFrame(ctx)
		if err != nil {
			s.ended(fmt.Errorf("read from the editor: %w", err))
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err == nil {
			return message, size, nil
		}
		reply := jsonrpc2.ErrParse
		if json.Valid(frame) {
			reply = jsonrpc2.ErrInvalidRequest
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, reply)); err != nil {
			return nil, 0, err
		}
	}
}

// Write ignores cancellation, which the library would take for a broken pipe.
func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	size, err := s.Stream.Write(context.WithoutCancel(ctx), message)
	if err != nil {
		s.ended(io.EOF)
	}
	return size, err
}

// codec writes the protocol's types, and reads leniently.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(json.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }

// decodeLeniently keeps the fields that have the expected type. Some clients
// send [] for an empty object.
func decodeLeniently(data []byte, into any) error {
	var mismatch *json.UnmarshalTypeError
	if err := json.Unmarshal(data, into); len(data) > 0 && !errors.As(err, &mismatch) {
		return err
	}
	return nil
}

// plainJSON encodes one of assay's own types as the command line would.
func plainJSON(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		data, _ = json.Marshal(failure{err.Error()})
	}
	return data
}

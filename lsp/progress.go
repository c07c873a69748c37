package lsp

import (
	"context"
	"fmt"
	"sync"

	"go.lsp.dev/protocol"
)

// progress shows one piece of long work. Without a token it shows nothing.
type progress struct {
	server *server
	token  protocol.ProgressToken

	mu      sync.Mutex
	percent uint32
}

func tokenOf(sent any) protocol.ProgressToken {
	switch token := sent.(type) {
	case string:
		return protocol.String(token)
	case float64:
		return protocol.Integer(token)
	}
	return nil
}

// startProgress returns a context that the progress display's own button
// cancels, and a function that ends the display.
func (s *server) startProgress(ctx context.Context, title string, sent any) (context.Context, *progress, func()) {
	p := &progress{server: s, token: tokenOf(sent)}
	if p.token == nil && s.can.Window.WorkDoneProgress {
		token := protocol.String(fmt.Sprintf("assay-%d", s.tokens.Add(1)))
		if s.client.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) == nil {
			p.token = token
		}
	}
	if p.token == nil {
		return ctx, p, func() {}
	}
	ctx, done := s.cancellable(ctx, p.token)
	p.send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true), Percentage: new(uint32(0))})
	return ctx, p, func() {
		done()
		p.send(protocol.WorkDoneProgressEnd{Kind: "end"})
	}
}

// report says what is under way. fraction is from 0 to 1; the bar never shrinks.
func (p *progress) report(message string, fraction float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if fraction > 0 {
		p.percent = max(p.percent, uint32(min(fraction, 1)*100))
	}
	p.send(protocol.WorkDoneProgressReport{Kind: "report", Message: new(printable(message)), Percentage: new(p.percent)})
}

func (p *progress) send(value any) {
	if data, err := protocol.Marshal(value); err == nil && p.token != nil {
		_ = p.server.client.Progress(p.server.life, &protocol.ProgressParams{Token: p.token, Value: data})
	}
}

func (s *server) cancelProgress(params struct{ Token any }) {
	s.cancel(tokenOf(params.Token))
}

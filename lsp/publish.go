package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"assay/internal/code/index"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// patience is how long the marks that need no index wait for those that do, so
// that in a small project they come together.
const patience = 500 * time.Millisecond

// publisher keeps the client's marks current. One goroutine does the work, in
// rounds; a burst of edits makes one round, and it sleeps between them.
type publisher struct {
	*server
	signal chan struct{}
	// pulls is set once the client has shown that it asks for open files' marks.
	pulls atomic.Bool

	mu sync.Mutex
	// due is when the next round may start, and latest the file to serve first.
	due    time.Time
	latest string
	// outside says that something changed which the client does not know of.
	outside bool
	// abandon cancels the round under way.
	abandon context.CancelFunc

	// sent is what the client holds, by path. Only run uses it.
	sent   map[string]published
	status string
}

type published struct {
	uri, fingerprint string
	version          int32
}

// wake asks for a round.
func (p *publisher) wake(outside bool) {
	p.mu.Lock()
	p.outside = p.outside || outside
	p.mu.Unlock()
	select {
	case p.signal <- struct{}{}:
	default:
	}
}

// edited supersedes the round under way. Typing also puts off the next.
func (p *publisher) edited(path string, typed bool) {
	at := p.state.Load()
	p.mu.Lock()
	if p.latest = path; typed {
		p.due = time.Now().Add(at.settings.debounce)
	}
	p.abandon()
	p.mu.Unlock()
	p.wake(len(at.documents) > 1 && project.LanguageOf(path) != "")
}

func (p *publisher) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.signal:
		}
		p.mu.Lock()
		wait := time.Until(p.due)
		p.mu.Unlock()
		if wait > 0 {
			time.AfterFunc(wait, func() { p.wake(false) })
			continue
		}
		_ = p.guarded("diagnostics", func() error { return p.round(ctx) })
	}
}

func (p *publisher) round(life context.Context) error {
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	p.mu.Lock()
	latest, outside := p.latest, p.outside
	p.abandon, p.outside = cancel, false
	p.mu.Unlock()

	err := p.publishAll(ctx, latest)
	if err == nil {
		outside = p.publishStatus(ctx) || outside
	}
	if err != nil {
		p.mu.Lock()
		p.outside = p.outside || outside
		p.mu.Unlock()
	} else if outside {
		p.refresh()
	}
	return err
}

func (p *publisher) publishAll(ctx context.Context, latest string) error {
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := p.workspace.Wait(patient, latest); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	at := p.state.Load()
	marked, done := p.workspace.Marked(), map[string]bool{"": true}
	paths := slices.Concat([]string{latest}, slices.Sorted(maps.Keys(at.documents)), marked, slices.Sorted(maps.Keys(p.sent)))
	for _, path := range paths {
		if !done[path] {
			done[path] = true
			if err := p.publish(ctx, at, path, slices.Contains(marked, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// publish sends one file's marks if they have changed. A file that is not open
// has them only while a command's findings are in it.
func (p *publisher) publish(ctx context.Context, at *snapshot, path string, marked bool) error {
	open := at.documents[path]
	last, held := p.sent[path]
	var v *view
	if open != nil && !p.pulls.Load() || open == nil && marked {
		var err error
		v, err = p.view(ctx, at, path)
		// The files after this one must still get their marks.
		if bug, ok := errors.AsType[*fault.Error](err); ok {
			p.log("%s: %v\n%s", path, bug, bug.Stack)
		} else if err != nil {
			return err
		}
	}
	params := &protocol.PublishDiagnosticsParams{URI: uri.URI(at.uriOf(path)), Diagnostics: v.items()}
	now := published{uri: string(params.URI), fingerprint: fingerprint(params.Diagnostics)}
	switch isEmpty := len(params.Diagnostics) == 0; {
	case v == nil && !held, isEmpty && v != nil && !held && (v.Partial || v.Source == nil):
		return nil
	case v == nil:
		params.URI = uri.URI(last.uri)
		delete(p.sent, path)
		return p.client.PublishDiagnostics(p.life, params)
	case v.Partial && held && v.Source != nil && v.Source.Role == index.OwnCode && isEmpty:
		// The old marks are better than none while the index catches up.
		return nil
	case open != nil:
		params.Version, now.version = protocol.NewOptional(open.version), open.version
	}
	if p.sent[path] = now; now == last {
		return nil
	}
	return p.client.PublishDiagnostics(p.life, params)
}

// refresh has the client ask again for what it pulls.
func (p *publisher) refresh() {
	if p.can.Workspace.Diagnostics.RefreshSupport && p.pulls.Load() {
		p.background("workspace/diagnostic/refresh", func(ctx context.Context) { _ = p.client.DiagnosticRefresh(ctx) })
	}
	if p.can.Workspace.CodeLens.RefreshSupport {
		p.background("workspace/codeLens/refresh", func(ctx context.Context) { _ = p.client.CodeLensRefresh(ctx) })
	}
	if p.can.Experimental.AssayCoverage {
		_ = p.conn.Notify(p.life, "assay/coverageChanged", nil)
	}
}

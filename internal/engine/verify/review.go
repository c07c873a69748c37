package verify

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/fault"
	"assay/internal/runner"
)

// OwnFault begins the reason for tests that the project's tools refuse, through no fault of the project's.
const OwnFault = "assay wrote them in a way that "

// reviewed is a draft that has run, and that the project's checkers have let pass.
type reviewed struct {
	content []byte
	report  *runner.Report
	// harm is as in run.
	harm string
	// overruled are the objections to tests that are offered all the same.
	overruled []string
}

// review runs a draft while the checkers judge it. Most often they have nothing to say, and so cost no
// wait. If they mend it, the run starts again. If they object, it rejects the cases and returns nil.
func (v *verifier) review(ctx context.Context, d draft) (*reviewed, error) {
	running := v.start(ctx, d)
	defer func() { running.stop() }()
	mended := v.checks.mend(ctx, d.Draft)
	if !bytes.Equal(mended.Content(), d.Content()) {
		running.stop()
		d.Draft = mended
		running = v.start(ctx, d)
	}
	overruled, isRejected := v.sustain(ctx, d, v.checks.judge(ctx, d.Draft))
	if isRejected {
		return nil, ctx.Err()
	}
	<-running.done
	running.overruled = overruled
	return &running.reviewed, running.err
}

// sustain rejects the cases that objections fall on. A test that the user spelled out, or that
// shows a change, matters more than a rule, so an objection to such alone is only reported.
func (v *verifier) sustain(ctx context.Context, d draft, objections []objection) (overruled []string, isRejected bool) {
	if len(objections) == 0 {
		return nil, false
	}
	places := placesIn(ctx, lang.TestFile{Path: v.File.Path, Text: d.Text}, d.names)
	for _, o := range objections {
		for _, c := range places.blame(o.Line, o.Message) {
			if v.Expect[c] != Green {
				overruled = append(overruled, fmt.Sprintf("line %d is written in a way that %s; mend it by hand", o.Line, o))
			} else if v.rejected[c] == "" {
				v.rejected[c], isRejected = OwnFault+o.String(), true
				v.objected[o.String()]++
			}
		}
	}
	return slices.Compact(overruled), isRejected
}

// background is a run of a draft. Its other fields are set once done is closed.
type background struct {
	done   chan struct{}
	cancel context.CancelFunc
	reviewed
	err error
}

func (v *verifier) start(ctx context.Context, d draft) *background {
	ctx, cancel := context.WithCancel(ctx)
	b := &background{done: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(b.done)
		defer fault.Catch(&b.err)
		b.content = d.Content()
		b.report, b.harm, b.err = v.run(ctx, d, b.content)
	}()
	return b
}

func (b *background) stop() {
	b.cancel()
	<-b.done
}

package codeactions

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/cachedir"
	"assay/internal/git"
	"assay/tdd"
)

// mostBlocks is how often one stop may be refused.
const mostBlocks = 3

// Stop is a coding agent's wish to end its turn.
type Stop struct {
	// SessionID is the agent's name for its conversation.
	SessionID string
	// Continuing says that the agent is only still at work because a stop was refused.
	Continuing bool
	// MaxReason is how many bytes of violations the agent can be told.
	MaxReason int
}

// AgentStarted records the working tree that an agent's stops are judged against.
func (s Session) AgentStarted(ctx context.Context, sessionID string) error {
	work, err := s.loadWork(ctx, sessionID)
	if err != nil {
		return err
	}
	// An agent starts again when it is resumed or compacted, and keeps its base.
	if work.Base == "" {
		work.Base, err = work.repo.Snapshot(ctx, work.objects())
		if err != nil {
			return err
		}
	}
	return work.save()
}

// GateStop answers whether an agent may stop. With no, the message is for the
// agent. With yes, any message is for the user.
func (s Session) GateStop(ctx context.Context, stop Stop, request GateRequest) (Outcome, error) {
	work, err := s.loadWork(ctx, stop.SessionID)
	if err != nil {
		return Outcome{}, err
	}
	now, err := work.repo.Snapshot(ctx, work.objects())
	if err != nil {
		return Outcome{}, err
	}
	if work.Base == "" || request.Base != "" {
		// Kept, so that committing after the first block is no escape either.
		work.Base, err = work.repo.Base(ctx, request.Base)
		if err != nil {
			return Outcome{}, err
		}
	}
	changed, err := work.changed(ctx, now)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Answer: Yes}
	if changed {
		request.Base, request.Objects, request.Unattended = string(work.Base), work.objects(), true
		result, _, err := s.Gate(ctx, request)
		if err != nil {
			return Outcome{}, err
		}
		outcome = work.decide(stop, now, result)
	}
	// A block that cannot be counted could be repeated without end.
	return outcome, work.save()
}

// agentWork is what is remembered of one conversation of an agent.
type agentWork struct {
	// Base is the working tree at the start, or when the gate last passed.
	Base git.Revision
	// Refused is the working tree that was last blocked, Blocks times in a row.
	Refused git.Revision
	Blocks  int
	// Released is a working tree that failed and was let go.
	Released git.Revision

	repo *git.Repo
	dir  string
}

func (s Session) loadWork(ctx context.Context, id string) (*agentWork, error) {
	repo, err := git.Open(ctx, s.Dir)
	if err != nil {
		return nil, err
	}
	sessions, err := cachedir.Folder("sessions")
	if err != nil {
		return nil, err
	}
	w := &agentWork{repo: repo, dir: filepath.Join(sessions, fmt.Sprintf("%x", sha256.Sum256([]byte(repo.Root+"\x00"+id))))}
	if text, err := os.ReadFile(filepath.Join(w.dir, "state.json")); err == nil {
		_ = json.Unmarshal(text, w) // A torn file is a session with no recorded start.
	}
	return w, os.MkdirAll(w.dir, 0o700)
}

func (w *agentWork) objects() string { return filepath.Join(w.dir, "objects") }

func (w *agentWork) save() error {
	text, err := json.Marshal(w)
	if err != nil {
		return err
	}
	_ = os.Chtimes(w.dir, time.Now(), time.Now()) // The cache keeps what is in use.
	return os.WriteFile(filepath.Join(w.dir, "state.json"), text, 0o600)
}

// changed reports whether the working tree, which is now, has anything to judge.
func (w *agentWork) changed(ctx context.Context, now git.Revision) (bool, error) {
	if now == w.Base || now == w.Released {
		return false, nil
	}
	stored, err := w.repo.WithStore(ctx, w.objects())
	if err != nil {
		return false, err
	}
	changes, err := stored.Changes(ctx, w.Base)
	return len(changes) > 0, err
}

// decide turns a verdict into an answer, and counts the refusals.
func (w *agentWork) decide(stop Stop, now git.Revision, result *tdd.GateResult) Outcome {
	if !stop.Continuing {
		w.Blocks = 0
	}
	// Caches that git does not ignore differ from the base, and are no change to the gate.
	if result.Done || len(result.FilesChanged) == 0 {
		w.Base, w.Blocks = now, 0
		return Outcome{Answer: Yes}
	}
	blockedByAnother, gaveUp := w.Blocks == 0, now == w.Refused
	if stop.Continuing && (blockedByAnother || gaveUp || w.Blocks >= mostBlocks) {
		w.Released, w.Blocks = now, 0
		return Outcome{Answer: Yes, Warning: true, Message: "assay gate let the agent stop, but the change does not pass. " + result.Headline()}
	}
	w.Refused, w.Blocks = now, w.Blocks+1
	reason := "assay gate: " + result.Headline()
	if len(result.Violations) > 1 {
		reason = fmt.Sprintf("assay gate: Not done: %s.\n%s", result.Reason, strings.Join(result.DisciplineViolations, "\n"))
	}
	reason = strings.ToValidUTF8(reason[:min(len(reason), stop.MaxReason)], "")
	return Outcome{Answer: No, Warning: true, Message: reason + "\nMend this. If it is what the user asked for, say so and stop again."}
}

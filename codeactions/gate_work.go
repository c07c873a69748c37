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

// agentWork is what is remembered of one conversation of an agent.
type agentWork struct {
	// Base is the working tree at the start, or when the gate last passed.
	Base git.Revision
	// Refused is the working tree that was last blocked, Blocks times in a row.
	Refused git.Revision
	Blocks  int
	// Released is a working tree that failed and was let go.
	Released git.Revision
	// Tips are the commits that there were at Base, which holds the files of the commit Ground.
	// RefusedAt was HEAD at the last block.
	Tips              []string
	Ground, RefusedAt git.Revision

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

// startFrom takes a snapshot for the state in which the agent found things.
func (w *agentWork) startFrom(ctx context.Context, now git.Revision) (err error) {
	w.Base, w.Blocks = now, 0
	if w.Ground, err = w.repo.Base(ctx, ""); err == nil {
		w.Tips, err = w.repo.Tips(ctx)
	}
	return err
}

// settleBase brings into the base what others have committed, by a pull or on another branch. A ref, if given, is the base.
func (w *agentWork) settleBase(ctx context.Context, ref string) (err error) {
	if ref != "" {
		w.Base, err = w.repo.Base(ctx, ref)
		return err
	}
	if w.Tips == nil && w.Base == "" {
		// With no recorded start, all that is committed by now is taken for earlier work.
		if w.Tips, err = w.repo.Tips(ctx); err != nil {
			return err
		}
	}
	ground, err := w.repo.Ground(ctx, w.Tips)
	if err != nil {
		return err
	}
	if w.Base == "" {
		w.Base = ground
	} else if ground != w.Ground && w.Ground != "" {
		stored, err := w.repo.WithStore(ctx, w.objects())
		if err != nil {
			return err
		}
		if w.Base, err = stored.Carry(ctx, w.Base, w.Ground, ground); err != nil {
			return err
		}
	}
	w.Ground = ground
	return nil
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
func (w *agentWork) decide(ctx context.Context, stop Stop, now git.Revision, result *tdd.GateResult) (o Outcome, err error) {
	if !stop.Continuing {
		w.Blocks = 0
	}
	// Caches that git does not ignore differ from the base, and are no change to the gate.
	if result.Done || len(result.FilesChanged) == 0 {
		return Outcome{Answer: Yes}, w.startFrom(ctx, now)
	}
	blockedByAnother, gaveUp := w.Blocks == 0, now == w.Refused
	if stop.Continuing && (blockedByAnother || gaveUp || w.Blocks >= mostBlocks) {
		w.Released, w.Blocks = now, 0
		return Outcome{Answer: Yes, Warning: true, Message: "assay gate let the agent stop, but the change does not pass. " + result.Headline()}, nil
	}
	w.Refused, w.Blocks = now, w.Blocks+1
	w.RefusedAt, err = w.repo.Base(ctx, "")
	reason := "assay gate: " + result.Headline()
	if len(result.Violations) > 1 {
		reason = fmt.Sprintf("assay gate: Not done: %s.\n%s", result.Reason, strings.Join(result.DisciplineViolations, "\n"))
	}
	reason = strings.ToValidUTF8(reason[:min(len(reason), stop.MaxReason)], "")
	return Outcome{Answer: No, Warning: true, Message: reason + "\nMend this. If it is what the user asked for, say so and stop again."}, err
}

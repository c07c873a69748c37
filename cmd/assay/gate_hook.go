package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/internal/cachedir"
	"assay/internal/git"
	"assay/tdd"
)

const (
	// mostBlocks is how often one stop may be refused.
	mostBlocks = 3
	// maxReason stays under the 10,000 characters that Claude Code passes on.
	maxReason = 9000
)

type hookInput struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	// Continuing says that the agent is only still at work because a Stop hook blocked.
	Continuing bool `json:"stop_hook_active"`
}

type hookOutput struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Message is shown to the user.
	Message string `json:"systemMessage,omitempty"`
}

// hookSession is what is remembered of one session of the agent.
type hookSession struct {
	// Base is the working tree at the start, or when the gate last passed.
	Base git.Revision
	// Refused is the working tree that was last blocked, Blocks times in a row.
	Refused git.Revision
	Blocks  int
	// Released is a working tree that failed and was let go.
	Released git.Revision

	dir string
}

func hookProblem(err error) hookOutput {
	return hookOutput{Message: "assay gate could not run: " + err.Error()}
}

// claudeHook answers one call of Claude Code's SessionStart or Stop hook.
func claudeHook(ctx context.Context, stdin io.Reader, request tdd.GateRequest) hookOutput {
	var input hookInput
	if err := json.NewDecoder(stdin).Decode(&input); err != nil {
		return hookProblem(fmt.Errorf("the hook's input is not JSON: %w", err))
	}
	if request.Workspace == "." {
		// The agent's own folder moves as it works, and may leave the repository.
		request.Workspace = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), input.Cwd, ".")
	}
	repo, err := git.Open(ctx, request.Workspace)
	if err != nil {
		return hookProblem(err)
	}
	session, err := loadHookSession(repo, input.SessionID)
	if err != nil {
		return hookProblem(err)
	}
	var output hookOutput
	switch {
	case input.Event != "SessionStart":
		output, err = session.stop(ctx, repo, input, request)
	case session.Base == "":
		// A session starts again when it is resumed or compacted, and keeps its base.
		session.Base, err = repo.Snapshot(ctx, session.objects())
	}
	if err == nil {
		// A block that cannot be counted could be repeated without end.
		err = session.save()
	}
	if err != nil {
		return hookProblem(err)
	}
	return output
}

func loadHookSession(repo *git.Repo, id string) (*hookSession, error) {
	sessions, err := cachedir.Folder("sessions")
	if err != nil {
		return nil, err
	}
	s := &hookSession{dir: filepath.Join(sessions, fmt.Sprintf("%x", sha256.Sum256([]byte(repo.Root+"\x00"+id))))}
	if text, err := os.ReadFile(filepath.Join(s.dir, "state.json")); err == nil {
		_ = json.Unmarshal(text, s) // A torn file is a session with no recorded start.
	}
	return s, os.MkdirAll(s.dir, 0o700)
}

func (s *hookSession) objects() string { return filepath.Join(s.dir, "objects") }

func (s *hookSession) save() error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	_ = os.Chtimes(s.dir, time.Now(), time.Now()) // The cache keeps what is in use.
	return os.WriteFile(filepath.Join(s.dir, "state.json"), text, 0o600)
}

func (s *hookSession) stop(ctx context.Context, repo *git.Repo, input hookInput, request tdd.GateRequest) (hookOutput, error) {
	now, err := repo.Snapshot(ctx, s.objects())
	if err != nil {
		return hookOutput{}, err
	}
	base := s.Base
	if base == "" || request.Base != "" {
		if base, err = repo.Base(ctx, request.Base); err != nil {
			return hookOutput{}, err
		}
		// Kept, so that committing after the first block is no escape either.
		s.Base = base
	}
	if now == base || now == s.Released {
		return hookOutput{}, nil
	}
	if unchanged, err := s.nothingChanged(ctx, repo, base); err != nil || unchanged {
		return hookOutput{}, err
	}
	request.Base, request.Objects, request.Unattended = string(base), s.objects(), true
	result, err := tdd.Gate(ctx, request)
	if err != nil {
		return hookOutput{}, err
	}
	if !input.Continuing {
		s.Blocks = 0
	}
	switch {
	// Caches that git does not ignore differ from the base, and are no change to the gate.
	case result.Done || len(result.FilesChanged) == 0:
		s.Base, s.Blocks = now, 0
		return hookOutput{}, nil
	case input.Continuing && (s.Blocks == 0 || s.Blocks >= mostBlocks || now == s.Refused):
		s.Released, s.Blocks = now, 0
		return hookOutput{Message: "assay gate let the agent stop, but the change does not pass. " + result.Headline()}, nil
	}
	s.Refused, s.Blocks = now, s.Blocks+1
	reason := "assay gate: " + result.Headline()
	if len(result.Violations) > 1 {
		reason = fmt.Sprintf("assay gate: Not done: %s.\n%s", result.Reason, strings.Join(result.DisciplineViolations, "\n"))
	}
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	return hookOutput{Decision: "block", Reason: reason + "\nMend this. If it is what the user asked for, say so and stop again."}, nil
}

func (s *hookSession) nothingChanged(ctx context.Context, repo *git.Repo, base git.Revision) (bool, error) {
	stored, err := repo.WithStore(ctx, s.objects())
	if err != nil {
		return false, err
	}
	changes, err := stored.Changes(ctx, base)
	return len(changes) == 0, err
}

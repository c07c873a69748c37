package codeactions

import (
	"cmp"
	"context"

	"assay/internal/git"
)

// Stop is a coding agent's wish to end its turn.
type Stop struct {
	// SessionID is the agent's name for its conversation.
	SessionID string
	// Continuing says that the agent is only still at work because a stop was refused.
	Continuing bool
	// Cwd is the agent's own folder. If that is in another working tree of the repository, that one is judged.
	Cwd string
	// MaxReason is how many bytes of violations the agent can be told.
	MaxReason int
}

// AgentStarted records the working tree that an agent's stops are judged against. isResumed says that
// others may have worked there since it last did.
func (s Session) AgentStarted(ctx context.Context, sessionID string, isResumed bool) error {
	work, err := s.loadWork(ctx, sessionID)
	if err != nil {
		return err
	}
	switch {
	case work.Base == "" || isResumed && work.Blocks == 0:
		var now git.Revision
		if now, err = work.repo.Snapshot(ctx, work.objects()); err == nil {
			err = work.startFrom(ctx, now)
		}
	case isResumed:
		// Work that was refused is still its own, and what has been committed since is not.
		work.Tips, err = work.repo.Tips(ctx)
		work.Ground = work.RefusedAt
	}
	return cmp.Or(err, work.save())
}

// GateStop answers whether an agent may stop. With no, the message is for the
// agent. With yes, any message is for the user.
func (s Session) GateStop(ctx context.Context, stop Stop, request GateRequest) (Outcome, error) {
	work, err := s.loadWork(ctx, stop.SessionID)
	if err != nil {
		return Outcome{}, err
	}
	if there, err := git.Open(ctx, cmp.Or(stop.Cwd, s.Dir)); err == nil && there.Root != work.repo.Root && there.IsKin(ctx, work.repo) {
		tips := work.Tips
		s.Dir = there.Root
		if work, err = s.loadWork(ctx, stop.SessionID); err != nil {
			return Outcome{}, err
		}
		if work.Base == "" {
			work.Tips = tips
		}
	}
	now, err := work.repo.Snapshot(ctx, work.objects())
	if err == nil {
		err = work.settleBase(ctx, request.Base)
	}
	if err != nil {
		return Outcome{}, err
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
		if outcome, err = work.decide(ctx, stop, now, result); err != nil {
			return Outcome{}, err
		}
	}
	// A block that cannot be counted could be repeated without end.
	return outcome, work.save()
}

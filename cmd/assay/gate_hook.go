package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"assay/codeactions"
)

// maxReason stays under the 10,000 characters that Claude Code passes on.
const maxReason = 9000

type hookInput struct {
	Event     string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	// Source says why a session starts.
	Source string `json:"source"`
	// Continuing says that the agent is only still at work because a Stop hook blocked.
	Continuing bool `json:"stop_hook_active"`
}

type hookOutput struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Message is shown to the user.
	Message string `json:"systemMessage,omitempty"`
}

func hookProblem(err error) hookOutput {
	return hookOutput{Message: "assay gate could not run: " + err.Error()}
}

// claudeHook answers one call of Claude Code's SessionStart or Stop hook.
func claudeHook(ctx context.Context, stdin io.Reader, session codeactions.Session, request codeactions.GateRequest) hookOutput {
	var input hookInput
	if err := json.NewDecoder(stdin).Decode(&input); err != nil {
		return hookProblem(fmt.Errorf("the hook's input is not JSON: %w", err))
	}
	if session.Dir == "." {
		// The agent's own folder moves as it works, and may leave the repository.
		session.Dir = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), input.Cwd, ".")
	}
	if input.Event == "SessionStart" {
		if err := session.AgentStarted(ctx, input.SessionID, input.Source == "resume"); err != nil {
			return hookProblem(err)
		}
		return hookOutput{}
	}
	stop := codeactions.Stop{SessionID: input.SessionID, Continuing: input.Continuing, Cwd: input.Cwd, MaxReason: maxReason}
	outcome, err := session.GateStop(ctx, stop, request)
	switch {
	case err != nil:
		return hookProblem(err)
	case outcome.Answer == codeactions.No:
		return hookOutput{Decision: "block", Reason: outcome.Message}
	}
	return hookOutput{Message: outcome.Message}
}

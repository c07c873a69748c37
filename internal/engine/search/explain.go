package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/evaluate"
	"assay/internal/engine/explore"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// explain says what went wrong with an unusable entry, as a verb phrase.
func explain(e *evaluate.Entry) string {
	o := e.Outcome
	detail := ""
	if o.Detail != "" {
		detail = " (" + firstLine(o.Detail) + ")"
	}
	switch {
	case e.Unstable:
		return "gives a different result from run to run, or with another date, zone, locale, configuration or release"
	case len(o.Effects) > 0:
		return describeEffect(o.Effects[0])
	case o.Status != "":
		return statusPhrases[o.Status] + detail
	case e.Secretive:
		return "takes a value from a file that git ignores, which no test may hold"
	case e.Hazard != nil:
		return fmt.Sprintf("reads %s, so on another machine it may get to code that %s, and assay can neither fix the one nor mock the other",
			e.Hazard.Read, describeEffect(e.Hazard.Effect))
	case len(e.Unguarded) > 0:
		return fmt.Sprintf("uses %s, which assay cannot replace", plan.ShortName(e.Unguarded[0]))
	case e.Focus().Thrown != nil:
		thrown := e.Focus().Thrown.Value
		return strings.TrimSuffix("crashes with "+strings.TrimPrefix(plan.ShortName(thrown.Name)+": "+firstLine(thrown.Text), ": "), ": ")
	}
	return "has no result or effect that a test could assert"
}

var statusPhrases = map[plan.Status]string{
	plan.Invalid:     "needs an argument that could not be built",
	plan.Looped:      "hangs: it never ends",
	plan.TimedOut:    "hangs: it did not return in time",
	plan.Exited:      "exits the process",
	plan.Flooded:     "prints without end",
	plan.OutOfMemory: "runs out of memory",
	plan.OutOfSpace:  "writes too much",
	plan.Crashed:     "crashes the process",
}

var effectPhrases = map[string]string{
	"read": "reads files", "write": "writes or deletes files", "network": "opens a network connection",
	"process": "starts a process", "environment": "uses the environment",
	"state": "changes shared state that assay cannot restore",
}

func describeEffect(effect plan.Effect) string {
	return fmt.Sprintf("%s (%s)", cmp.Or(effectPhrases[effect.Kind], "has an effect"), effect.Via)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if chars := []rune(line); len(chars) > limits.MessageLength {
		return string(chars[:limits.MessageLength]) + "..."
	}
	return line
}

// obstacle gives the cause and the remedy for a target that got no case.
func obstacle(x *explore.Explorer) string {
	if b := x.Blocker; b != nil && len(x.Archive.Parents) == 0 {
		name := ""
		if b.Type != nil && b.Type.Name != "" {
			name = " (" + plan.ShortName(b.Type.Name) + ")"
		}
		return fmt.Sprintf("assay can make no value for %s%s; a public constructor, a fixture or a test helper for that type would give one", b.Name, name)
	}
	if len(x.Archive.Troubles) == 0 {
		return "the time ran out before a call finished; raise --budget"
	}
	// The plan that got furthest says most.
	weight := func(e *evaluate.Entry) int {
		weight := len(e.Outcome.Hits)
		if e.Outcome.Status == "" && e.Focus().Thrown == nil {
			weight += limits.ReturnedTrouble
		}
		switch {
		case e.Unstable:
			weight += limits.UnstableTrouble
		case e.Forbidden():
			weight += limits.ForbiddenTrouble
		case x.Archive.Suspicious(e):
			weight += limits.SuspiciousTrouble
		}
		return weight
	}
	return causeAndRemedy(slices.MaxFunc(x.Archive.Troubles, func(a, b *evaluate.Entry) int { return weight(a) - weight(b) }))
}

func causeAndRemedy(e *evaluate.Entry) string { return "it " + explain(e) + "; " + remedy(e) }

// remedy says whose limit it is, and what to do about it. The code is not to blame for what assay cannot do.
func remedy(e *evaluate.Entry) string {
	switch {
	case e.Unstable:
		return "assay cannot fix what it depends on, so " + byHand
	case e.Secretive:
		return byHand + ", with a made-up value"
	case e.Forbidden():
		return "assay has no way to mock that, so " + byHand
	case e.Outcome.Status == plan.Exited:
		return "assay cannot assert an exit, so " + byHand
	case e.Outcome.Status == plan.Invalid:
		return "assay knows no other way to build it, and a doc example, fixture or test helper would show one"
	case e.Outcome.Status != "":
		return "assay found no input on which it ends, and a doc example would show one"
	case e.Focus().Thrown != nil:
		return "assay found no input that works, and a doc example would show one"
	}
	return "assay cannot see what it does, so " + byHand
}

const byHand = "test it by hand"

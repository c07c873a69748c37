package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"assay/bench/internal/measure"
	"assay/generator"
)

// trial is what one function got. A function with no tests covers no lines.
type trial struct {
	function string
	seconds  float64
	tests    int
	lines    float64
	skipped  string
}

func (t trial) String() string {
	return fmt.Sprintf("%5.1fs %3d tests %3d%% %s %s", t.seconds, t.tests, int(100*t.lines), t.function, strings.Join(strings.Fields(t.skipped), " "))
}

func try(ctx context.Context, assay, root, function string, write bool) trial {
	command := exec.CommandContext(ctx, assay, "gen", "--json", "--kind", "unit", fmt.Sprintf("--dry-run=%t", !write), function)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = root, &stdout, &stderr
	cost, failure := measure.Time(command.Run)
	t := trial{function: function, seconds: cost.Wall}
	var result generator.Result
	if json.Unmarshal(stdout.Bytes(), &result) != nil || len(result.Targets) == 0 {
		t.skipped = fmt.Sprintf("(%v) %s", failure, stderr.String())
		return t
	}
	at := slices.IndexFunc(result.Targets, func(target generator.TargetResult) bool { return strings.HasSuffix(function, ":"+target.Symbol) })
	target := result.Targets[max(at, 0)]
	if target.Skipped != nil {
		t.skipped = *target.Skipped
		return t
	}
	t.tests, t.lines = target.Tests, target.LineCoverage
	return t
}

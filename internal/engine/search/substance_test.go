package search

import (
	"testing"

	"assay/internal/engine/choose"
	"assay/internal/engine/plan"
)

func TestAHappyPathWithFilesMustReadBackAChange(t *testing.T) {
	c := &choose.Case{}
	c.Plan.Steps = []plan.Step{{Args: []plan.Value{{Kind: plan.Path}}}, {}}
	c.Checks = []plan.Check{{Kind: plan.Returns, Step: 1}}
	if readsBackNothing(c) {
		t.Error("a read that needs the call was taken for idle")
	}
	c.Idle = c.Checks
	if !readsBackNothing(c) {
		t.Error("a read that holds without the call was taken to show it")
	}
}

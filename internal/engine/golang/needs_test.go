package golang_test

import (
	"strings"
	"testing"

	"assay/generator"
)

func TestATestSetsWhatItsCallNeedsAndAssertsWhatItChanges(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "needs"))
	result := generate(t, dir, "hub.go", generator.Unit)
	tests := func(name string) string { return testOf(t, result, name) }
	mustCover(t, result, map[string]string{"Visit": "no result or effect"})
	mustPass(t, dir)

	t.Run("a literal has only the fields in the call's reach", func(t *testing.T) {
		mustContain(t, tests("Hub_Banner"), "&Hub{Title: ")
		mustContain(t, tests("Hub_Link"), "&Hub{prefix: ")
		mustLack(t, tests("Hub_Banner")+tests("Hub_Link"), "sender", "drivers")
	})
	t.Run("a time that the call reads is given", func(t *testing.T) {
		mustContain(t, tests("Lease_End"), "Start: ")
		mustLack(t, tests("Lease_End"), "time.Date(1, ")
	})
	t.Run("a fake's parameter is not numbered for being called t", func(t *testing.T) {
		mustContain(t, tests("Stamp"), "when time.Time")
	})
	t.Run("a fake's reply holds what the call reads", func(t *testing.T) {
		mustLack(t, tests("Hub_Mount"), "Info{}")
	})
	t.Run("a fake has only the methods that are called", func(t *testing.T) {
		mustLack(t, result.Tests[0].Content, "Reset()")
	})
	t.Run("an optional collaborator is faked, and not played by its own wrapper", func(t *testing.T) {
		mustContain(t, tests("Hub_Shut"), "fakeCloser{", `"hub: `)
	})
	t.Run("a fake does not record a library's handle", func(t *testing.T) {
		mustContain(t, tests("Hub_Shut"), "shutCalls []string")
	})
	t.Run("a constructor gets no error that the call does not need", func(t *testing.T) {
		mustLack(t, tests("Reply_IsMoved"), "errors.New")
	})
	t.Run("a map of collaborators shows its keys", func(t *testing.T) {
		mustContain(t, tests("Hub_Mount"), "maps.Keys(hub.drivers)")
		mustContain(t, tests("AddHook"), "maps.Keys(hooks)")
	})
	t.Run("a variable is asserted, through its getter if it has one", func(t *testing.T) {
		mustContain(t, tests("SetRegion"), " Region()", "region = oldRegion")
		mustContain(t, tests("SetRetries"), "settings.Retries")
		mustContain(t, tests("SetVerbose"), "verbose.Load()")
		mustCatch(t, dir, "hub.go", "aliases[alias] = command", "aliases[command] = alias")
	})
}

func TestAReceiverGetsTheConstantThatTheProjectGivesIt(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "presets"))
	for path, want := range map[string]string{"standard.go": "newBase(Doubles)", "legacy.go": "quoting: Brackets", "direct.go": "newBase(Brackets)"} {
		text := generate(t, dir, path, generator.Unit).Tests[0].Content
		mustContain(t, text, want)
		mustLack(t, text, "Backticks")
	}
	// Anyone can set an exported field, so the tests' constant only comes first.
	before, _, _ := strings.Cut(generate(t, dir, "custom.go", generator.Unit).Tests[0].Content, "Backticks")
	mustContain(t, before, "Quoting: Brackets")
}

func TestTheMethodsOfASuiteAreCredited(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "suites"))
	result := generate(t, dir, "fee.go", generator.Unit)
	for _, target := range result.Targets {
		if target.Tests > 0 || target.Skipped != nil || target.LineCoverage != 1 || target.MutantsKilled != target.Mutants {
			t.Errorf("%s is tested in full, and got %+v", target.Symbol, target)
		}
	}
	if len(result.Targets) != 2 {
		t.Errorf("the targets are %+v, want two", result.Targets)
	}
}

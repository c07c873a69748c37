package python_test

import (
	"testing"

	"assay/internal/testkit"
)

func TestCollaboratorsWithoutAnnotationsGetRepliesThatFit(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/probes.py")
	g.coversEverything()
	g.passes()
	g.has(`shell.run.return_value = (0, "`, "probe.limits = ", `"retries"`, "paused=False")
	g.lacks("echo hello", "went wrong", "owner", "region", `extra=""`)
}

func TestAFactoryIsPreferredToAConstructorThatNeedsASchema(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/greeting.py")
	g.coversEverything()
	g.passes()
	g.has("load()")
	g.lacks("Settings(", "shared()")
}

func TestWhatOnlyTheSearchDoesIsNeitherAssertedNorReported(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/report.py")
	for _, symbol := range []string{"Report", "remembered", "level_of"} {
		if target := g.target(symbol); target.Tests == 0 {
			t.Errorf("%s has no test: %v", symbol, *target.Skipped)
		}
	}
	if len(g.result.Findings) > 0 {
		t.Errorf("findings = %v, want none", g.result.Findings)
	}
}

func TestDecoratorsElementsAndMethodsThatAreFoundByName(t *testing.T) {
	t.Parallel()
	const file = "host/wrapping.py"
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), file)
	g.coversEverything()
	g.has("wrapper = decorate(func)", `.attrib == {"href": `, `"quadruple"`)
	g.catches(file, map[string][2]string{"scaled": {"* factor", "+ factor"}})
}

func TestSyntaxTreesAreParsedAndAssertedAsText(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/rename.py")
	g.coversEverything()
	g.passes()
	g.has(`parse("xrange(value)")`, "unparse(", `"range(value)"`, ".body[0].value", "host.rename._visited")
	g.lacks("Mock", "unparse(tree)")
}

func TestAnInheritedMethodIsMockedOnlyIfItFailsAndANewAttributeIsRemoved(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/plugins.py")
	g.passes()
	g.has(`"host.plugins.Greeter.option"`, `monkeypatch.delattr("host.plugins.Matcher._compiled")`)
	g.lacks("Greeter.shout")
}

func TestTypesComeFromUsesAtOneRemove(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "untyped")), "host/usage.py")
	g.coversEverything()
	g.passes()
	g.has("Namespace(verbose=", `"os.write"`, "nickname=")
	g.lacks("test-descriptor")
	if len(g.result.Findings) > 0 {
		t.Errorf("findings = %v, want none", g.result.Findings)
	}
}

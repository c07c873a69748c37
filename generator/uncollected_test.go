package generator_test

import (
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func TestATestThatTheCommandNeverRunsGetsNoCredit(t *testing.T) {
	t.Parallel()
	for framework, files := range map[string]map[string]string{
		"go": {
			"fee.go":      "package fee\n\nfunc Fee() int { return 5 }\n",
			"old_test.go": "//go:build integration\n\npackage fee\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) {\n\tif Fee() != 5 {\n\t\tt.Fail()\n\t}\n}\n",
		},
		"pytest": {
			"pytest.ini":            "[pytest]\npythonpath = .\naddopts = --ignore=tests/old\n",
			"fee.py":                "def fee() -> int:\n    return 5\n",
			"tests/old/test_old.py": "from fee import fee\n\n\ndef test_old():\n    assert fee() == 5\n",
		},
	} {
		result, err := generator.Generate(t.Context(), generator.Request{Dir: testkit.Project(t, framework, files), Targets: []generator.Target{{Path: "."}}})
		if err != nil || len(result.Tests) != 1 {
			t.Errorf("%s: got %+v, %v", framework, result, err)
		}
	}
}

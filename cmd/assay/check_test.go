package main

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestCheckFormats(t *testing.T) {
	t.Chdir(testkit.Dir(t, map[string]string{"pyproject.toml": "", "a, 100%.py": "def f():\n    pass\n", "quiet.py": "x = 1\n"}))
	for _, c := range []struct {
		args []string
		code int
		want []string
	}{
		{nil, exitNo, []string{"a, 100%.py:1:5: untested-api: No test reaches f.\nFound 1 untested-api."}},
		{[]string{"--json"}, exitNo, []string{`"file": "a, 100%.py"`, `"endLine": 1`, `"symbol": "f"`, `"publicFunctions": 1`}},
		{[]string{"--format", "sarif"}, exitNo, []string{`"uri": "a,%20100%25.py"`, `"ruleId": "untested-api"`, `"startColumn": 5`}},
		{[]string{"--format", "github"}, exitNo, []string{"::warning file=a%2C 100%25.py,line=1,endLine=1,col=5,endColumn=6,title=untested-api::No test"}},
		{[]string{"--json", "quiet.py"}, exitOK, []string{`"diagnostics": []`}},
		{[]string{"--format", "xml"}, exitFailed, []string{`unknown format "xml"`}},
	} {
		var out bytes.Buffer
		cmd := newCheckCommand()
		cmd.SetArgs(append([]string{}, c.args...))
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		code := exitCode(exitOK)
		if err := cmd.ExecuteContext(t.Context()); err != nil && !errors.As(err, &code) {
			code = exitFailed
		}
		for _, part := range c.want {
			if int(code) != c.code || !strings.Contains(out.String(), part) {
				t.Errorf("check %v exits %d, want %d and %q in:\n%s", c.args, code, c.code, part, &out)
			}
		}
	}
}

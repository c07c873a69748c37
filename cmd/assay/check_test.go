package main

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/code/outline"
	"assay/internal/testkit"
)

func TestFormatsForACodeHostStartFromTheRepository(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"api/pyproject.toml": "", "api/a.py": "def f():\n    pass\n"})
	testkit.Commit(t, dir)
	t.Chdir(filepath.Join(dir, "api"))
	for format, want := range map[string]string{"sarif": `"uri": "api/a.py"`, "github": "file=api/a.py,", "json": `"file": "a.py"`} {
		var out bytes.Buffer
		cmd := newCheckCommand()
		cmd.SetArgs([]string{"--format", format})
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		err := cmd.ExecuteContext(t.Context())
		if !errors.Is(err, exitCode(exitNo)) || !strings.Contains(out.String(), want) {
			t.Errorf("%s gives %v, and lacks %s:\n%s", format, err, want, &out)
		}
	}
}

func TestCheckFormats(t *testing.T) {
	t.Chdir(testkit.Dir(t, map[string]string{
		"pyproject.toml": "", "a, 100%.py": "def f():\n    pass\n", "quiet.py": "x = 1\n",
		"refused/big.py": strings.Repeat("\n", outline.MaxSize+1), "refused/deep.py": strings.Repeat("[", 30_000) + strings.Repeat("]", 30_000),
	}))
	for _, c := range []struct {
		args []string
		code int
		want []string
	}{
		{nil, exitNo, []string{"a, 100%.py:1:5: untested-api: No test reaches f.\nFound 1 untested-api.", "Files refused: 2."}},
		{[]string{"refused"}, exitFailed, []string{"big.py: it is larger than", "deep.py: line 1 nests more than", "every file was refused"}},
		{[]string{"refused/deep.py"}, exitFailed, []string{"every file was refused"}},
		{[]string{"--json", "refused"}, exitFailed, []string{`"file": "refused/big.py"`, `"reason": "`}},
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

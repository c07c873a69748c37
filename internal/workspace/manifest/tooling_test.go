package manifest

import (
	"path/filepath"
	"testing"
)

func TestAToolIsUsedIfItIsConfiguredOrCalled(t *testing.T) {
	signs := Signs{Files: []string{".black"}, Tables: []string{"pyproject.toml:tool.black"}, Commands: []string{"black"}}
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{".black", "", true},
		{"pyproject.toml", "[tool.black]\n", true},
		{"pyproject.toml", "[tool.poe.tasks]\nformat = ['black .']\n", true},
		{"Makefile", "lint:\n\t.venv/bin/black --check src\n", true},
		{".pre-commit-config.yaml", "hooks:\n  - id: black\n", true},
		{"package.json", `{"scripts": {"lint": "eslint && black"}}`, true},
		{"package.json", `{"description": "a black box"}`, false},
		{"pyproject.toml", "[dependencies]\nblack = '^25'\nall = ['black', 'black>=25']\n[tool.isort]\nprofile = 'black'\n", false},
		{"Makefile", "lint:\n\truff format # as black would\n\tblacken-docs .\n", false},
	} {
		dir := t.TempDir()
		use, got := (View{filepath.Join(dir, c.name): []byte(c.text)}).Uses(signs, filepath.Join(dir, "tests"), dir)
		if got != c.want || got && use.Dir != dir {
			t.Errorf("%s with %q: got %t in %s", c.name, c.text, got, use.Dir)
		}
	}
}

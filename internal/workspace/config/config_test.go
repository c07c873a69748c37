package config_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"assay/internal/workspace/config"
)

var (
	root = filepath.FromSlash("/repo")
	file = filepath.Join(root, config.FileName)
)

const full = `runtime = 'tools/python'
framework = "pytest"
ignore = ['legacy', 'src/gen/**']

[test]
command = "make test"
patterns = ['checks/**/*.py']
location = 'checks/unit'

[gate]
coverage = 0.9
critical = ['src/billing/**']
timeout = "90s"
`

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := config.Parse(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	want := &config.Config{
		Path: file, Dir: root, Runtime: filepath.Join(root, "tools", "python"), Framework: "pytest", Ignore: []string{"legacy", "src/gen/**"},
		Test: config.Test{Command: "make test", Patterns: []string{"checks/**/*.py"}, Location: "checks/unit"},
		Gate: config.Gate{Coverage: 0.9, Critical: []string{"src/billing/**"}, Timeout: 90 * time.Second},
	}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + full)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"plain":           full,
		"CRLF":            strings.ReplaceAll(full, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + full,
		"UTF-16":          string(wide),
		"Windows paths":   strings.ReplaceAll(full, "/", `\`),
		"seconds":         strings.Replace(full, `"90s"`, "90", 1),
		"one pattern":     strings.Replace(full, "['src/billing/**']", "'src/billing/**'", 1),
	} {
		if got := parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestDefaults(t *testing.T) {
	c, err := config.Load(t.TempDir())
	if err != nil || c.Path != "" || c.Gate.Coverage != 0.8 || c.Gate.Timeout != 10*time.Minute {
		t.Errorf("Load = %+v, %v", c, err)
	}
	if got := parse(t, "[gate]\ncoverage = 0\n").Gate.Coverage; got != 0 {
		t.Errorf("coverage = %v, want the 0 that was written", got)
	}
}

func TestMistakesNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n[gate\n":                             ":2: is not valid TOML",
		"# note\nframwork = 'jest'\n":           `:2: unknown key "framwork": the keys are framework,`,
		"coverage = 0.5\n":                      `:1: unknown key "coverage": write coverage under [gate]`,
		"test_command = 'x'\n":                  `:1: unknown key "test_command": write command under [test]`,
		"[gate]\nframework = 'jest'\n":          `:2: unknown key "gate.framework": write framework at the top`,
		"\n\n[gates]\ncoverage = 1\n":           `:3: unknown key "gates"`,
		"gate = 1\n":                            ":1: gate must be a table",
		"\ngate = { coverage = 80 }\n":          ":2: gate.coverage is 80, but must be a number from 0 to 1",
		"[gate]\r\n\r\ncoverage = '80%'\r\n":    `:3: gate.coverage is "80%"`,
		"[gate]\ncoverage = nan\n":              ":2: gate.coverage is NaN",
		"[gate]\ntimeout = 'soon'\n":            `:2: gate.timeout is "soon"`,
		"framework = 'karma'\n":                 `:1: framework is "karma", but must be one of bun,`,
		"ignore = [1]\n":                        ":1: ignore must be text in quotes",
		"ignore = ['a[']\n":                     `:1: ignore has the pattern "a["`,
		"ignore = ['!a']\n":                     "cannot be negated",
		"ignore = ['C:\\a']\n":                  "patterns start from the folder",
		"[gate]\ncritical = [\"src\\billing\"]": `:2: gate.critical has a control character in "src\billing": write a Windows path with /`,
		"runtime = \"C:\\Python\"\n":            "write a Windows path with /",
		"[test]\nlocation = '../tests'\n":       ":2: test.location",
		"runtime = 'a'\nruntime = 'b'\n":        ":2: is not valid TOML",
		"zzz = 1\naaa = 1\n":                    `:1: unknown key "zzz"`,
		strings.Repeat("#", 2<<20):              "larger than 1 MB",
	} {
		_, err := config.Parse(file, []byte(text))
		if _, ok := errors.AsType[*config.Error](err); !ok || !strings.HasPrefix(err.Error(), file) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.60q) = %v, want %q", text, err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	c := parse(t, `ignore = ["legacy/", "./top.py", "src/gen", "*.pb.ts"]`)
	for path, want := range map[string]bool{
		"legacy/a.py": true, "src/legacy/a.py": true, "legacy2/a.py": false,
		"top.py": true, "src/top.py": false,
		"src/gen/x/y.go": true, "lib/src/gen/y.go": false,
		"a/b.pb.ts": true, "../legacy/a.py": false,
	} {
		if got := c.IsIgnored(filepath.Join(root, path)); got != want {
			t.Errorf("IsIgnored(%s) = %v, want %v", path, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(full))
	f.Add([]byte("[[gate]]\n'a.b'.c = {d = [1]}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := config.Parse(file, data)
		if _, ok := errors.AsType[*config.Error](err); err != nil && !ok {
			t.Fatalf("the error does not name the file: %v", err)
		}
		if err == nil && (c.Gate.Coverage < 0 || c.Gate.Coverage > 1 || c.Gate.Timeout <= 0) {
			t.Fatalf("accepted %+v", c.Gate)
		}
	})
}

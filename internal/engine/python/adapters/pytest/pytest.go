// Package pytest is what the engine knows of pytest.
package pytest

import (
	"math"
	"strconv"
	"strings"

	"assay/internal/engine/python/adapters/adapter"
	"assay/internal/workspace/project"
)

// Framework is pytest, with pytest-asyncio for asynchronous tests.
var Framework = adapter.Framework{
	Module:  "pytest",
	Fixture: "fixture", Table: "mark.parametrize", Mark: "mark.",
	Row: "param", Raises: "raises", Approx: "approx",

	RowID: "id=", Message: "match=", NaN: "nan_ok=True",
	Tolerance: tolerance,
	AsyncMark: asyncMark,

	TempFolder:     "tmp_path",
	Output:         adapter.Member{Fixture: "capsys", Path: "readouterr().out"},
	Defer:          adapter.Member{Fixture: "request", Path: "addfinalizer"},
	SetAttribute:   adapter.Member{Fixture: "monkeypatch", Path: "setattr"},
	UnsetAttribute: adapter.Member{Fixture: "monkeypatch", Path: "delattr"},
	SetVariable:    adapter.Member{Fixture: "monkeypatch", Path: "setenv"},
	UnsetVariable:  adapter.Member{Fixture: "monkeypatch", Path: "delenv"},
	MayLack:        "raising=False",

	FixtureTypes: map[string]string{
		"tmp_path": "{pathlib:Path}", "capsys": "{pytest:}.CaptureFixture[str]", "request": "{pytest:}.FixtureRequest", "monkeypatch": "{pytest:}.MonkeyPatch",
	},

	Uses: "usefixtures",

	TestPrefix:  "test_",
	RowName:     func(test, id string) string { return test + "[" + id + "]" },
	KeepsInID:   keepsInID,
	AutomaticID: automaticID,
}

// smallFloat is the size below which pytest's absolute tolerance of 1e-12 outweighs its relative one.
const smallFloat = 1e-6

func tolerance(number float64) []string {
	if math.Abs(number) < smallFloat {
		return []string{"rel=1e-6", "abs=0"}
	}
	return nil
}

func asyncMark(p *project.Project) string {
	if p.Settings.Get("asyncio_mode") == "auto" {
		return ""
	}
	return "asyncio"
}

func keepsInID(r rune) bool { return r >= ' ' && r <= '~' && r != '\\' }

// idEscapes are those that every version of pytest puts in an id.
var idEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)

// isPlainID accepts the ids that pytest reports with no other escapes, and that are short enough to read.
func isPlainID(id string) bool {
	const longest = 40
	return len(id) <= longest && !strings.ContainsFunc(id, func(r rune) bool { return !keepsInID(r) && !strings.ContainsRune("\\\n\t\r", r) })
}

// automaticID returns the id that pytest gives a row, where every version agrees on it.
func automaticID(cells []adapter.Cell, index int) (string, bool) {
	var parts []string
	for _, cell := range cells {
		switch {
		case cell.Shown != nil && isPlainID(*cell.Shown):
			parts = append(parts, idEscapes.Replace(*cell.Shown))
		case cell.IsObject:
			parts = append(parts, cell.Column+strconv.Itoa(index))
		default:
			return "", false
		}
	}
	id := strings.Join(parts, "-")
	return id, strings.TrimSpace(id) != ""
}

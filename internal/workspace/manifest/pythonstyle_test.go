package manifest

import (
	"path/filepath"
	"testing"
)

func TestPythonStyle(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       PythonStyle
	}{
		{"pyproject.toml", "[tool.isort]\nline_length = 120\n[tool.black]\n", PythonStyle{}},
		{"pyproject.toml", "[tool.ruff.format]\nquote-style = 'single'\n[tool.mypy]\nstrict = true\n", PythonStyle{Quotes: "single", ChecksUntyped: true, DemandsAnnotations: true}},
		{"ruff.toml", "line-length = 100\n", PythonStyle{LineLength: 100}},
		{".flake8", "[flake8]\r\nmax-line-length = 79\r\n", PythonStyle{LineLength: 79}},
		{"mypy.ini", "[mypy]\ncheck_untyped_defs = True\n", PythonStyle{ChecksUntyped: true}},
	} {
		dir := t.TempDir()
		if got := (View{filepath.Join(dir, c.name): []byte(c.text)}).PythonStyle(dir); got != c.want {
			t.Errorf("%s with %q: got %+v", c.name, c.text, got)
		}
	}
}

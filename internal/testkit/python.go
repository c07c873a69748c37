package testkit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func pythonProject(t testing.TB, files map[string]string) string {
	t.Helper()
	importRoot, hasManifest := ".", false
	for name := range files {
		if strings.HasPrefix(name, "src/") {
			importRoot = "src"
		}
		hasManifest = hasManifest || slices.Contains([]string{"pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini"}, name)
	}
	if !hasManifest {
		files["pyproject.toml"] = "[project]\nname = \"sample\"\nversion = \"0.1.0\"\n\n" +
			"[tool.pytest.ini_options]\npythonpath = [\"" + importRoot + "\"]\n"
	}
	dir := Dir(t, files)
	link(t, filepath.Join(Tools(t), "venv"), filepath.Join(dir, ".venv"))
	return dir
}

// Venv gives dir a .venv of its own, with every pinned package except those
// named, such as "pytest_asyncio" or "coverage". It returns the site-packages
// folder, which the test may add to.
func Venv(t testing.TB, dir string, without ...string) string {
	t.Helper()
	shared, own := filepath.Join(Tools(t), "venv"), filepath.Join(dir, ".venv")
	must(t, os.RemoveAll(own))
	Write(t, own, map[string]string{"pyvenv.cfg": Read(t, shared, "pyvenv.cfg"), ".gitignore": "*\n"})
	python, err := filepath.EvalSymlinks(filepath.Join(shared, "bin", "python"))
	must(t, err)
	link(t, python, filepath.Join(own, "bin", "python"))

	entries, err := filepath.Glob(filepath.Join(shared, "lib", "python*", "site-packages", "*"))
	must(t, err)
	site := ""
	for _, entry := range entries {
		site = own + strings.TrimPrefix(filepath.Dir(entry), shared)
		name, _, _ := strings.Cut(filepath.Base(entry), "-")
		if !slices.Contains(without, name) {
			link(t, entry, filepath.Join(site, filepath.Base(entry)))
		}
	}
	return site
}

package types

import (
	"path/filepath"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/engine/tested"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
)

func TestAnImportIsTheUnitsOnlyIfItResolvesThere(t *testing.T) {
	type files = map[string]string
	const importlib = "[tool.pytest.ini_options]\naddopts = '''\n-q\n--import-mode importlib\n'''\n"
	for name, c := range map[string]struct {
		files                 files
		unit, specifier, want string
	}{
		"its own name":               {files{}, "src/utils.py", "utils", "clamp"},
		"a namesake beside the test": {files{"tests/utils.py": ""}, "src/utils.py", "utils", ""},
		"a namesake in a package":    {files{"tests/utils.py": "", "tests/__init__.py": ""}, "src/utils.py", "utils", "clamp"},
		"a namesake off the path":    {files{"tests/utils.py": "", "pyproject.toml": importlib}, "src/utils.py", "utils", "clamp"},
		"a plain folder of its name": {files{"tests/shop/utils.py": "", "src/shop/__init__.py": ""}, "src/shop/utils.py", "shop.utils", "clamp"},
		"a root that it brings":      {files{"utils.py": "", "my-app/utils.py": ""}, "my-app/utils.py", "utils", "clamp"},
		"another spelling":           {files{}, "src/utils.py", "src.utils", "clamp"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Dir(t, files{"pyproject.toml": "", c.unit: ""})
			testkit.Write(t, dir, c.files)
			path, test := filepath.Join(dir, c.unit), filepath.Join(dir, "tests/test_utils.py")
			p, err := project.Locate(path, project.Options{})
			if err != nil {
				t.Fatal(err)
			}
			m := &Module{Src: lang.Source{Path: path, Project: p}, Roots: p.ImportRoots}
			_, m.Name = p.ModuleName(path)
			r := &reader{m: m, bindings: m.Meanings(test, m.Survey("from "+c.specifier+" import clamp\n", test).Bindings)}
			r.Script = tested.NewScript(r, nil)
			if got := r.name(r.Expression("clamp").First()); got != c.want {
				t.Errorf("clamp is read as %q, want %q", got, c.want)
			}
		})
	}
}

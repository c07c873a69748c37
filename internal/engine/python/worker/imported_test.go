package worker

import (
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/engine/lang"
	"assay/internal/testkit"
	"assay/internal/workspace/project"
	"assay/internal/workspace/resolve"
)

func TestOnlyWhatTheTestCommandSurelyLoadsCountsAsLoaded(t *testing.T) {
	files := map[string]string{
		"pyproject.toml":           "[tool.pytest.ini_options]\ntestpaths = ['tests']\n",
		"tests/conftest.py":        "import by_setup\n",
		"tests/test_a.py":          "from app import (\n    core,\n)\nif False:\n    import maybe\n\n@patch('a.b')\ndef test_a():\n    import later\n",
		"app/core.py":              "def one():\n    pass\n\nfrom . import deep\n",
		"tests/manual/reset.py":    "import by_hand\n",
		"tests/manual/conftest.py": "import by_hand\n",
		"scripts/test_live.py":     "import by_hand\n",
		"tests/test_stub.py":       "import sys\nsys.modules['shutil'] = None\nimport stubbed\n",
		"tests/test_patch.py":      "from unittest import mock\nmock.patch('os.remove').start()\nimport stubbed\n",
		"tests/test_skip.py":       "import pytest\npytest.importorskip('gpu')\nimport maybe\n",
		"tests/fake/conftest.py":   "import sys\nsys.modules['shutil'] = None\n",
		"tests/fake/test_b.py":     "import stubbed\n",
	}
	want := map[string]bool{
		"by_setup.py": true, "app/__init__.py": true, "app/core.py": true, "app/deep.py": true,
		"app/unused.py": false, "maybe.py": false, "later.py": false, "by_hand.py": false, "stubbed.py": false,
	}
	for name := range want {
		files[name] += "\n"
	}
	dir := testkit.Project(t, "pytest", files)
	p, err := project.Find(filepath.Join(dir, "app", "core.py"), project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	paths, _, _ := project.CodeFiles(dir)
	loaded := loadedByTests(t.Context(), lang.Source{Project: p}, resolve.New(), paths)
	for name, isLoaded := range want {
		if got := slices.Contains(loaded, filepath.Join(dir, name)); got != isLoaded {
			t.Errorf("%s counts as loaded: %t, want %t", name, got, isLoaded)
		}
	}
}

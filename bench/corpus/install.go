package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const pyproject = `[project]
name = %q
version = "0"

[tool.pytest.ini_options]
pythonpath = ["src"]
testpaths = ["tests"]
`

const tsconfig = `{
  "compilerOptions": {
    "strict": true,
    "noEmit": true,
    "skipLibCheck": true,
    "target": "ES2022",
    "module": "ESNext",
    "moduleResolution": "Bundler",
    "types": ["node"]
  }
}
`

// install makes a project of each library that is not yet there. The service
// code is copied afresh, as it has no version.
func (w workspace) install(ctx context.Context, subjects []subject) error {
	var last string
	for _, s := range subjects {
		dir := w.project(s.library)
		if dir == last {
			continue
		}
		last = dir
		if err := w.installTools(ctx, s.Language); err != nil {
			return err
		}
		if _, err := os.Stat(dir); err == nil && !s.isService() {
			continue
		}
		log.Printf("install %s/%s", s.Language, s.Name)
		if err := w.installLibrary(ctx, s.library); err != nil {
			return fmt.Errorf("cannot install %s/%s: %w", s.Language, s.Name, err)
		}
	}
	return nil
}

// installLibrary builds the project aside, so that a folder in projects/ is always whole.
func (w workspace) installLibrary(ctx context.Context, lib library) error {
	staging, err := os.MkdirTemp(w.dir, "install")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	dir := filepath.Join(staging, "project")
	if err := w.fetch(ctx, lib, staging, dir); err != nil {
		return err
	}
	switch lib.Language {
	case "python":
		err = errors.Join(
			writeFile(filepath.Join(dir, "pyproject.toml"), fmt.Sprintf(pyproject, lib.Name)),
			os.Symlink(w.tool("venv"), filepath.Join(dir, ".venv")))
	case "js":
		err = w.makeNodeProject(lib, dir)
	case "go":
		err = writeFile(filepath.Join(dir, "go.mod"), "module "+goModule(lib)+"\n\ngo 1.26\n")
	}
	dest := w.project(lib)
	if err = errors.Join(err, os.RemoveAll(dest), os.MkdirAll(filepath.Dir(dest), 0o755)); err != nil {
		return err
	}
	return os.Rename(dir, dest)
}

// fetch puts the library's source, and nothing else, in dir.
func (w workspace) fetch(ctx context.Context, lib library, staging, dir string) error {
	switch {
	case lib.PyPI != "":
		err := trusted(ctx, staging, w.tool("venv", "bin", "pip"), "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", "--target=wheel", lib.PyPI)
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(dir, "src", lib.Name), os.DirFS(filepath.Join(staging, "wheel", lib.Name)))
	case lib.NPM != "":
		return fetchNPM(ctx, lib, staging, dir)
	case lib.GOROOT != "":
		return copyGoFiles(ctx, lib, dir, false)
	}
	return os.CopyFS(dir, os.DirFS(filepath.Join(w.repository, lib.Service)))
}

func fetchNPM(ctx context.Context, lib library, staging, dir string) error {
	if err := trusted(ctx, staging, "npm", "pack", "--silent", "--ignore-scripts", lib.NPM); err != nil {
		return err
	}
	var members []string
	for _, name := range lib.Keep {
		members = append(members, "package/"+name)
	}
	return unpack(ctx, staging, dir, members...)
}

// unpack extracts the one archive in staging, less its top folder. No members means all.
func unpack(ctx context.Context, staging, dir string, members ...string) error {
	archives, _ := filepath.Glob(filepath.Join(staging, "*gz"))
	if len(archives) != 1 {
		return fmt.Errorf("the download left %d archives in %s", len(archives), staging)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return trusted(ctx, dir, append([]string{"tar", "-xzf", archives[0], "--strip-components=1"}, members...)...)
}

func goModule(lib library) string { return "example.test/" + lib.Name }

// goFiles lists a standard package's tests, or else its source.
func goFiles(ctx context.Context, lib library, tests bool) ([]string, error) {
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	files, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(goroot)), "src", lib.GOROOT, "*.go"))
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") != tests }), err
}

// copyGoFiles points the package's imports of itself at the copy.
func copyGoFiles(ctx context.Context, lib library, dir string, tests bool) error {
	files, err := goFiles(ctx, lib, tests)
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		moved := strings.ReplaceAll(string(text), `"`+lib.GOROOT+`"`, `"`+goModule(lib)+`"`)
		if err := writeFile(filepath.Join(dir, filepath.Base(file)), moved); err != nil {
			return err
		}
	}
	return nil
}

func (w workspace) makeNodeProject(lib library, dir string) error {
	manifest := map[string]any{
		"name": "corpus-" + lib.Name, "private": true,
		"scripts": map[string]string{"test": "mocha --recursive"}, "devDependencies": map[string]string{"mocha": "*"},
	}
	if lib.Framework == "vitest" {
		manifest["type"] = "module"
		manifest["scripts"] = map[string]string{"test": "vitest run"}
		manifest["devDependencies"] = map[string]string{"vitest": "*", "@vitest/coverage-v8": "*", "typescript": "*", "@types/node": "*"}
		if err := writeFile(filepath.Join(dir, "tsconfig.json"), tsconfig); err != nil {
			return err
		}
	}
	// A real folder of links, so that what a runner caches in node_modules stays in the project.
	modules := filepath.Join(dir, "node_modules")
	if err := os.Mkdir(modules, 0o755); err != nil {
		return err
	}
	for _, name := range []string{".bin", "vitest", "@vitest", "mocha", "typescript", "@types"} {
		if err := os.Symlink(w.tool("node", "node_modules", name), filepath.Join(modules, name)); err != nil {
			return err
		}
	}
	return writeJSON(filepath.Join(dir, "package.json"), manifest)
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, string(text)+"\n")
}

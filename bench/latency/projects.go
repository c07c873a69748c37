package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// framework is a runner and a project to try it in.
type framework struct {
	name string
	// sources are folders of the repository that merge into the project's src,
	// or in Go become its packages.
	sources []string
	// script runs the tests, and takes a test file as one more argument.
	script string
	// cold is what else it takes to keep the runner from using a cache.
	cold     string
	packages []string
}

var typescript = []string{"examples/typescript/src", "bench/service/typescript/src"}

var frameworks = []framework{
	{"bun", typescript, "bun test", "", []string{"bun", "@types/bun"}},
	{"vitest", typescript, "vitest run", "--no-cache", []string{"vitest"}},
	{"jest", typescript, "jest", "--no-cache", []string{"jest", "ts-jest", "@types/jest"}},
	{"mocha", typescript, "mocha --require tsx --extension ts", "", []string{"mocha", "tsx", "@types/mocha"}},
	{"node", typescript, "node --import tsx --test", "", []string{"tsx"}},
	{"pytest", []string{"examples/python/src", "bench/service/python/src"}, ".venv/bin/python -m pytest", "", nil},
	{"go", []string{"examples/go", "bench/service/go"}, "go test", "-count=1", nil},
}

const pyproject = `[project]
name = "sample"
version = "0"

[tool.pytest.ini_options]
pythonpath = ["src"]
`

const tsconfig = `{"compilerOptions": {"strict": true, "target": "ES2022", "module": "NodeNext",
  "isolatedModules": true, "skipLibCheck": true, "noEmit": true, "types": ["node"]}}
`

// makeProject replaces dir with a project that has no tests and no caches.
func (b bench) makeProject(f framework, dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for i, source := range f.sources {
		dest := filepath.Join(dir, "src")
		if f.name == "go" {
			dest = filepath.Join(dir, fmt.Sprint("module", i))
		}
		if err := os.CopyFS(dest, os.DirFS(filepath.Join(b.repository, source))); err != nil {
			return err
		}
	}
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }
	switch f.name {
	case "go":
		return nil
	case "pytest":
		return errors.Join(write("pyproject.toml", pyproject), os.Symlink(b.tools("venv"), filepath.Join(dir, ".venv")))
	}
	declared := map[string]string{}
	err := link(b.tools("node", "node_modules"), dir, ".bin")
	for _, name := range append([]string{"typescript", "@types/node"}, f.packages...) {
		declared[name] = "*"
		err = errors.Join(err, link(b.tools("node", "node_modules"), dir, name))
	}
	manifest := map[string]any{"name": "sample", "type": "module", "scripts": map[string]string{"test": f.script}, "devDependencies": declared}
	switch f.name {
	case "jest":
		delete(manifest, "type")
		manifest["jest"] = map[string]any{"preset": "ts-jest", "moduleNameMapper": map[string]string{`^(\.{1,2}/.*)\.js$`: "$1"}}
	case "node":
		manifest["scripts"] = map[string]string{"test": f.script + " test/*.test.ts"}
	}
	text, marshalErr := json.Marshal(manifest)
	return errors.Join(err, marshalErr, write("package.json", string(text)), write("tsconfig.json", tsconfig))
}

func link(modules, dir, name string) error {
	dest := filepath.Join(dir, "node_modules", name)
	if err := os.MkdirAll(filepath.Dir(dest), 0o755); err != nil {
		return err
	}
	return os.Symlink(filepath.Join(modules, name), dest)
}

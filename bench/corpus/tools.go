package main

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"

	"assay/internal/proc"
)

var (
	pythonTools = []string{"pytest==9.2.0", "coverage==7.18.0", "pytest-random-order==1.2.0", "mutmut==3.10.0", "requests==2.34.2"}
	// Pynguin calls every Python after 3.10 experimental, and on 3.11 it cannot
	// instrument part of the corpus. So it gets an interpreter of its own.
	pynguinTools = []string{"python=3.10", "pynguin==0.48.0"}
	// Stryker's runner does not accept mocha 12.
	nodeTools = []string{
		"vitest@4.1.12", "@vitest/coverage-v8@4.1.12", "mocha@11.8.0", "nyc@17.1.0", "tape@5.11.0", "typescript@6.0.3", "@types/node@20.19.43",
		"@stryker-mutator/core@9.6.1", "@stryker-mutator/vitest-runner@9.6.1", "@stryker-mutator/mocha-runner@9.6.1",
	}
	goTools = []string{"github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0"}
)

func (w workspace) installTools(ctx context.Context, language string) error {
	switch language {
	case "python":
		if err := w.installOnce(ctx, "venv", pythonTools, pipInstall); err != nil {
			return err
		}
		return w.installOnce(ctx, "pynguin", pynguinTools, condaInstall)
	case "js":
		return w.installOnce(ctx, "node", nodeTools, npmInstall)
	}
	return w.installOnce(ctx, "go", goTools, goInstall)
}

// installOnce fills a folder of tools, unless it holds these pins already.
func (w workspace) installOnce(ctx context.Context, name string, pins []string, install func(context.Context, string, []string) error) error {
	stamp, want := w.tool(name+".pins"), strings.Join(pins, "\n")
	if have, err := os.ReadFile(stamp); err == nil && string(have) == want {
		return nil
	}
	log.Printf("install %s", strings.Join(pins, " "))
	if err := os.MkdirAll(w.tool(name), 0o755); err != nil {
		return err
	}
	if err := install(ctx, w.tool(name), pins); err != nil {
		return err
	}
	return writeFile(stamp, want)
}

func pipInstall(ctx context.Context, dir string, pins []string) error {
	if err := trusted(ctx, dir, "python3", "-m", "venv", "."); err != nil {
		return err
	}
	return trusted(ctx, dir, slices.Concat([]string{dir + "/bin/pip", "install", "--quiet"}, pins)...)
}

// condaInstall takes the first pin, the interpreter, from conda-forge and the rest from PyPI.
func condaInstall(ctx context.Context, dir string, pins []string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	err := trusted(ctx, "", "micromamba", "create", "--yes", "--quiet", "--no-rc", "--prefix", dir, "--override-channels", "--channel", "conda-forge", pins[0], "pip")
	if err != nil {
		return err
	}
	return trusted(ctx, dir, slices.Concat([]string{dir + "/bin/pip", "install", "--quiet"}, pins[1:])...)
}

func npmInstall(ctx context.Context, dir string, pins []string) error {
	if err := writeFile(dir+"/package.json", `{"private": true}`); err != nil {
		return err
	}
	return trusted(ctx, dir, slices.Concat([]string{"npm", "install", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"}, pins)...)
}

func goInstall(ctx context.Context, dir string, pins []string) error {
	return finish(ctx, proc.Start, proc.Cmd{Argv: append([]string{"go", "install"}, pins...), Dir: dir, Env: append(os.Environ(), "GOBIN="+dir)})
}

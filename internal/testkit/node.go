package testkit

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type nodeSetup struct {
	script, tsScript     string
	packages, tsPackages []string
	types                []string
}

var nodeSetups = map[string]nodeSetup{
	"bun": {
		script: "bun test", tsScript: "bun test",
		packages: []string{"bun"}, tsPackages: []string{"@types/bun"}, types: []string{"bun"},
	},
	"vitest": {
		script: "vitest run", tsScript: "vitest run",
		packages: []string{"vitest", "@vitest/coverage-v8"}, types: []string{"node"},
	},
	"jest": {
		script: "jest", tsScript: "jest",
		packages: []string{"jest"}, tsPackages: []string{"ts-jest", "@types/jest"}, types: []string{"node", "jest"},
	},
	"mocha": {
		script: "mocha", tsScript: `mocha --require tsx "test/**/*.{ts,tsx}"`,
		packages: []string{"mocha", "c8"}, tsPackages: []string{"tsx", "@types/mocha"}, types: []string{"node", "mocha"},
	},
	"node": {
		script: "node --test", tsScript: "node --import tsx --test test/*.test.ts",
		tsPackages: []string{"tsx"}, types: []string{"node"},
	},
}

type packageJSON struct {
	Name            string            `json:"name"`
	Type            string            `json:"type,omitempty"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies,omitempty"`
	DevDependencies map[string]string `json:"devDependencies"`
	Jest            any               `json:"jest,omitempty"`
}

func nodeProject(t testing.TB, framework string, files map[string]string) string {
	t.Helper()
	setup, ok := nodeSetups[framework]
	if !ok {
		t.Fatalf("unknown framework %q", framework)
	}
	typescript, commonJS := false, framework == "jest"
	for name, text := range files {
		typescript = typescript || slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
		commonJS = commonJS || path.Ext(name) == ".js" && (strings.Contains(text, "module.exports") || strings.Contains(text, "exports."))
	}

	manifest := packageJSON{Name: "sample", Scripts: map[string]string{"test": setup.script}, DevDependencies: map[string]string{}}
	packages := slices.Clone(setup.packages)
	if !commonJS {
		manifest.Type = "module"
	}
	if typescript {
		manifest.Scripts["test"] = setup.tsScript
		packages = slices.Concat(packages, setup.tsPackages, []string{"typescript", "@types/node"})
		if framework == "jest" {
			manifest.Jest = map[string]string{"preset": "ts-jest"}
		}
		setDefault(files, "tsconfig.json", tsconfig(t, framework))
	}
	for _, name := range packages {
		manifest.DevDependencies[name] = "*"
	}
	setDefault(files, "package.json", indented(t, manifest))

	// A manifest that a test broke on purpose names no packages.
	var declared packageJSON
	_ = json.Unmarshal([]byte(files["package.json"]), &declared)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(declared.Dependencies)), slices.Collect(maps.Keys(declared.DevDependencies))) {
		if _, err := os.Stat(pinnedPackage(t, name)); err == nil {
			packages = append(packages, name)
		}
	}
	dir := Dir(t, files)
	AddPackages(t, dir, packages...)
	return dir
}

func tsconfig(t testing.TB, framework string) string {
	t.Helper()
	options := map[string]any{
		"strict": true, "target": "ES2022", "module": "ESNext", "moduleResolution": "Bundler", "jsx": "react-jsx",
		"isolatedModules": true, "skipLibCheck": true, "noEmit": true, "types": nodeSetups[framework].types,
	}
	if framework == "jest" || framework == "mocha" || framework == "node" {
		options["module"], options["moduleResolution"] = "NodeNext", "NodeNext"
	}
	return indented(t, map[string]any{"compilerOptions": options})
}

func indented(t testing.TB, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", "  ")
	must(t, err)
	return string(text) + "\n"
}

func pinnedPackage(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(Tools(t), "node", "node_modules", filepath.FromSlash(name))
}

// AddPackages links pinned npm packages, such as prettier, chai or react, and
// their programs into dir's node_modules. It leaves package.json alone.
func AddPackages(t testing.TB, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		source := pinnedPackage(t, name)
		link(t, source, filepath.Join(dir, "node_modules", filepath.FromSlash(name)))
		var manifest struct{ Bin any }
		must(t, json.Unmarshal([]byte(Read(t, source, "package.json")), &manifest))
		programs, ok := manifest.Bin.(map[string]any)
		if !ok && manifest.Bin != nil {
			programs = map[string]any{path.Base(name): manifest.Bin}
		}
		for program, file := range programs {
			if file, ok := file.(string); ok {
				link(t, filepath.Join("..", name, file), filepath.Join(dir, "node_modules", ".bin", program))
			}
		}
	}
}

func testScript(t testing.TB, dir, framework string) string {
	t.Helper()
	var manifest packageJSON
	must(t, json.Unmarshal([]byte(Read(t, dir, "package.json")), &manifest))
	if script := manifest.Scripts["test"]; script != "" {
		return script
	}
	return nodeSetups[framework].script
}

package project

import (
	"path/filepath"
	"slices"

	"assay/internal/workspace/config"
	"assay/internal/workspace/manifest"
)

// These lists are all the names of files that configure a project. Only the last two have wildcards.
var (
	// pythonMarkers mark a project's root as its manifests do, but also turn up in other folders.
	pythonMarkers    = []string{"requirements.txt", "Pipfile", "environment.yml", "environment.yaml", "manage.py", ".venv"}
	workspaceMarkers = []string{"pnpm-workspace.yaml", "lerna.json", "nx.json"}
	// manifests bear on how projects are found, and on how their code is built or tested.
	manifests = slices.Concat(
		[]string{config.FileName, "go.mod", "go.work", "package.json", "bunfig.toml", ".pytest.ini", ".pytest.toml"},
		manifest.VitestConfigs, manifest.JestConfigs, manifest.MochaConfigs, manifest.PythonManifests, pythonMarkers, workspaceMarkers,
	)
	// hints bear only on how projects are found.
	hints = []string{".git", ".gitignore", "bun.lock", "bun.lockb"}
	// importConfigs say what imports mean.
	importConfigs = []string{"tsconfig*.json", "jsconfig.json"}
	// toolConfigs are read only by the project's own tools.
	toolConfigs = []string{".coveragerc", ".c8rc*", ".nycrc*", ".babelrc*", ".swcrc*", "requirements*.txt", "vitest.workspace.json"}
)

func isNamed(path string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path)) // The patterns are sound.
		return matches
	})
}

// IsManifest reports whether a file bears on how projects are found.
func IsManifest(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(manifests, name) || slices.Contains(hints, name)
}

// IsConfig reports whether a file decides how code is built or tested.
func IsConfig(path string) bool {
	return slices.Contains(manifests, filepath.Base(path)) || isNamed(path, importConfigs) || isNamed(path, toolConfigs)
}

// IsWatched reports whether a change to a file outdates what is known of projects and their imports.
func IsWatched(path string) bool { return IsManifest(path) || isNamed(path, importConfigs) }

// WatchedNames lists the patterns for an editor to watch: those of sources, and of the files that IsWatched.
func WatchedNames() []string {
	// These are folders, which an editor would report whenever anything in them changes.
	names := slices.DeleteFunc(slices.Concat(manifests, hints, importConfigs), func(name string) bool { return name == ".git" || name == ".venv" })
	names = slices.DeleteFunc(names, func(name string) bool { return LanguageOf(name) != "" })
	for _, extension := range manifest.SourceExtensions {
		names = append(names, "*"+extension)
	}
	return names
}

// Package script makes runnable scripts of the TypeScript that is embedded in assay.
package script

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// shared has the modules that any script may import.
//
//go:embed src/*.ts
var shared embed.FS

// Of returns a function that bundles a file in the folder src, on its first call, as CommonJS.
func Of(sources fs.FS, entry string) func() (string, error) {
	return bundled(sources, entry, api.BuildOptions{Format: api.FormatCommonJS})
}

// Global is Of for a script that puts its exports in a global variable.
func Global(sources fs.FS, entry, variable string) func() (string, error) {
	return bundled(sources, entry, api.BuildOptions{Format: api.FormatIIFE, GlobalName: variable})
}

func bundled(sources fs.FS, entry string, options api.BuildOptions) func() (string, error) {
	options.EntryPoints, options.Bundle, options.Plugins = []string{"./" + entry}, true, []api.Plugin{embedded(sources)}
	options.Platform, options.Target, options.LogLevel = api.PlatformNode, api.ES2022, api.LogLevelSilent
	return sync.OnceValues(func() (string, error) {
		result := api.Build(options)
		if len(result.Errors) > 0 {
			return "", fmt.Errorf("build assay's %s: %s", entry, result.Errors[0].Text)
		}
		return string(result.OutputFiles[0].Contents), nil
	})
}

// embedded finds each relative import by its file's name.
func embedded(sources fs.FS) api.Plugin {
	const namespace = "embedded"
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\.`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Base(args.Path), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			data, err := fs.ReadFile(sources, "src/"+args.Path)
			if errors.Is(err, fs.ErrNotExist) {
				data, err = shared.ReadFile("src/" + args.Path)
			}
			return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderTS}, err
		})
	}}
}

// Package bundle turns a file and the project files that it imports into one
// function, which a worker can evaluate again for a fresh copy of them all.
// Installed packages stay outside, and load as the runtime loads them. It is a
// short cut for plain code, and imitates nothing that a test runner adds.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// Options describe a bundle.
type Options struct {
	// Modules are the files whose exports the worker can ask for, starting with the one under test.
	Modules []*source.File
	Root    string
	// Read returns the text to use for a file.
	Read    func(path string) ([]byte, error)
	Resolve source.Resolver
	Bun     bool
}

// Build returns the text of a CommonJS file that exports the function. See
// ../runtime/src/bundled.ts for its arguments.
func Build(ctx context.Context, o Options) (string, error) {
	var entry strings.Builder
	for _, m := range o.Modules {
		load := "async () => ({ exports: require(%[1]s) })"
		if !m.IsCommonJS() {
			load = "() => import(%[1]s).then((exports) => ({ exports }))"
		}
		fmt.Fprintf(&entry, "$modules.loaders[%[1]s] = "+load+";\n", source.Quote(m.Path))
	}
	banner := "module.exports = async function ($assay, $modules, require) {"
	if o.Modules[0].ESM {
		banner += `"use strict";`
	}
	conditions := []string{"node"}
	if o.Bun {
		conditions = append(conditions, "bun")
	}
	result := api.Build(api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: entry.String(), ResolveDir: o.Root},
		AbsWorkingDir: o.Root, Bundle: true, Format: api.FormatESModule, Platform: api.PlatformNode, Target: api.ES2022,
		JSX: api.JSXAutomatic, KeepNames: true, IgnoreAnnotations: true, Conditions: conditions, LogLevel: api.LogLevelSilent,
		Banner: map[string]string{"js": banner}, Footer: map[string]string{"js": "};"},
		Define:  map[string]string{"Bun.env": "process.env"},
		Plugins: []api.Plugin{(&loader{ctx: ctx, Options: o}).plugin()},
	})
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if len(result.Errors) > 0 {
		return "", errors.New(result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents), nil
}

// CheckSyntax returns an error that gives the line of a file's first syntax error.
func CheckSyntax(path, text string) error {
	options := api.TransformOptions{Loader: codeLoaders[filepath.Ext(path)], LogLevel: api.LogLevelSilent}
	result := api.Transform(text, options)
	if len(result.Errors) > 0 {
		// Each kind of decorator may stand where the other may not.
		options.TsconfigRaw = `{"compilerOptions": {"experimentalDecorators": true}}`
		result = api.Transform(text, options)
	}
	if len(result.Errors) == 0 {
		return nil
	}
	first, line := result.Errors[0], 1
	if first.Location != nil {
		line = first.Location.Line
	}
	return fmt.Errorf("syntax error on line %d: %s. Mend it and try again", line, first.Text)
}

// withOwnPlace spells out a file's path where the file asks for it, since in the
// bundle it has none of its own.
func withOwnPlace(ctx context.Context, path, text string) string {
	names := []string{"import.meta", "__dirname", "__filename"}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) {
		return text
	}
	file, err := source.Parse(ctx, path, text)
	if err != nil {
		return text
	}
	values := map[string]string{names[0]: "$modules.meta(" + source.Quote(path) + ")", names[1]: source.Quote(filepath.Dir(path)), names[2]: source.Quote(path)}
	var out strings.Builder
	at := 0
	file.Root.Walk(func(n *syntax.Node) bool {
		if !n.Is("identifier", "meta_property", "member_expression") {
			return true
		}
		name := n.Text()
		_, imported := file.Imports[name]
		if values[name] == "" || imported || file.Values[name] != nil || source.Binder(n, name) != nil {
			return true
		}
		out.WriteString(text[at:n.Start] + values[name])
		at = n.End
		return false
	})
	return out.String() + text[at:]
}

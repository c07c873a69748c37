package bundle

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/resolve"
)

var codeLoaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX,
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
}

// The namespaces of the modules that the loader makes up.
const (
	requiredPackage = "required"
	importedPackage = "imported"
)

// isCompiled finds decorators, and what only a runner or a package manager provides.
var isCompiled = regexp.MustCompile(`(?m)(^|[(,])[ \t]*@\w+(\(|\s*$)|import\.meta\.(env|glob|hot)\b|\bnpm_package_`)

// standIn ends the path of a package's stand-in. Without it esbuild would go by
// the package's own extension, and take the stand-in of an .mjs file for a module.
const standIn = ".js"

type loader struct {
	Options
	ctx context.Context
}

// nested marks the loader's own question to esbuild's resolver.
type nested struct{}

func (l *loader) plugin() api.Plugin {
	return api.Plugin{Name: "assay", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return l.resolve(build, args), l.ctx.Err()
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, l.load)
	}}
}

// resolve leaves to esbuild what it can find, as only then does it apply the
// file's tsconfig.json.
func (l *loader) resolve(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	switch {
	case args.PluginData == nested{}:
		return api.OnResolveResult{}
	case args.Namespace == importedPackage:
		return api.OnResolveResult{Path: args.Path, Namespace: requiredPackage}
	}
	external := api.OnResolveResult{Path: args.Path + standIn, Namespace: importedPackage}
	if args.Kind == api.ResolveJSRequireCall {
		external.Namespace = requiredPackage
	}
	own, isOwn := l.Resolve(args.Importer, args.Path)
	isOwn = isOwn && !strings.HasSuffix(own, ".d.ts")
	if !isOwn && resolve.IsBuiltin(args.Path) {
		return external
	}
	found := build.Resolve(args.Path, api.ResolveOptions{
		Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: nested{},
	})
	relative := resolve.IsRelative(args.Path) || filepath.IsAbs(args.Path)
	switch {
	case isOwn && own != found.Path:
		return api.OnResolveResult{Path: own}
	case found.Path == "" && filepath.IsAbs(args.Path):
		return api.OnResolveResult{Path: args.Path} // An editor's buffer that has no file yet.
	case found.Path == "" && (!relative || args.Kind != api.ResolveJSImportStatement):
		return external // It fails only if it is reached, with the runtime's own message.
	case !relative && !isOwn && isInstalledScript(found.Path):
		external.Path = found.Path + standIn
		return external
	}
	return api.OnResolveResult{}
}

func isInstalledScript(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/") &&
		slices.Contains([]string{".js", ".mjs", ".cjs", ".node"}, filepath.Ext(path))
}

func (l *loader) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	script := func(format string, values ...any) (api.OnLoadResult, error) {
		text := fmt.Sprintf(format, values...)
		return api.OnLoadResult{Contents: &text, Loader: api.LoaderJS, ResolveDir: l.Root}, nil
	}
	extension, name := filepath.Ext(args.Path), args.Path
	if args.Namespace == requiredPackage || args.Namespace == importedPackage {
		name = strings.TrimSuffix(name, standIn)
	}
	external := fmt.Sprintf("$modules.external(%s, %s)", source.Quote(name), source.Quote(l.Modules[0].Path))
	switch {
	case args.Namespace == requiredPackage || extension == ".node":
		return script("module.exports = %s;", external)
	case args.Namespace == importedPackage:
		return script("export * from %s; export default $modules.defaultOf(%s);", source.Quote(args.Path), external)
	case codeLoaders[extension] != api.LoaderNone:
		data, err := l.Read(args.Path)
		if isCompiled.Match(data) {
			return api.OnLoadResult{}, fmt.Errorf("what %s means depends on the compiler", filepath.Base(args.Path))
		}
		text := withOwnPlace(l.ctx, args.Path, string(data))
		return api.OnLoadResult{Contents: &text, Loader: codeLoaders[extension], ResolveDir: filepath.Dir(args.Path)}, err
	case extension == ".json":
		data, err := l.Read(args.Path)
		text := string(data)
		return api.OnLoadResult{Contents: &text, Loader: api.LoaderJSON}, err
	}
	return api.OnLoadResult{}, fmt.Errorf("%s is no code, and each runner has its own idea of it", filepath.Base(args.Path))
}

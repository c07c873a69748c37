package boundaries

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	golibraries "assay/internal/engine/golang/adapters/libraries"
	jslibraries "assay/internal/engine/js/adapters/libraries"
)

// ordinaryWords are libraries' names that the engine uses in another sense. MCP is also
// a protocol, and argparse and sqlite3 are standard modules of Python.
var ordinaryWords = strings.Fields("argparse attrs click del got level mcp ms needle open request requests sqlite3 typer")

// members are names by which code can know a library without naming it.
var members = strings.Fields(`$$typeof __attrs_attrs__ __attrs_post_init__ model_post_init model_fields model_json_schema
	status_code raise_for_status tolist registertool newtoolwithrawschema zodtojsonschema nativeenum from_template`)

// libraryNames returns, in lower case, the libraries that the adapters know, and their telling members.
func libraryNames(t *testing.T) map[string]bool {
	all := slices.Concat(
		members, []string{"react", "langchain"}, jslibraries.Pure, jslibraries.NetworkClients, jslibraries.ProcessClients, jslibraries.DiskClients,
		jslibraries.FileSystems, golibraries.SystemCalls, slices.Collect(maps.Keys(golibraries.Connect)),
	)
	for _, pattern := range []string{"python/adapters/libraries/*.json", "python/adapters/*/__init__.py", "behavior/adapters/*/*.go"} {
		files, err := fs.Glob(engine, pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, file := range files {
			if name, ok := strings.CutSuffix(path.Base(file), ".json"); ok {
				all = append(all, name)
			} else if folder := path.Base(path.Dir(file)); folder != "libraries" {
				all = append(all, folder)
			}
		}
	}
	names := map[string]bool{}
	for _, name := range all {
		names[strings.ToLower(name)] = !slices.Contains(ordinaryWords, name)
	}
	return names
}

var modulePath = regexp.MustCompile(`[\w$@/.:-]+`)

// libraryIn returns the first of the names that a text holds, or "".
func libraryIn(text string, names map[string]bool) string {
	for _, whole := range modulePath.FindAllString(strings.ToLower(text), -1) {
		parts := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune("/.:", r) })
		for _, name := range append(parts, whole) {
			if names[name] {
				return name
			}
		}
	}
	return ""
}

func TestLibrariesAreRecognised(t *testing.T) {
	names := libraryNames(t)
	for text, want := range map[string]string{
		`"database/sql": "Open"`: "database/sql", "value.$$typeof": "$$typeof", "reads Pydantic's Field": "pydantic",
		`"numpy:array"`: "numpy", `"@prisma/client"`: "@prisma", "it opens two requests": "",
	} {
		if got := libraryIn(text, names); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}

func TestOnlyAdaptersNameALibrary(t *testing.T) {
	names := libraryNames(t)
	eachSource(t, func(file, text string) {
		// The loader imitates the project's own tools, and so knows what those do. The driver is the worker's half of an adapter.
		if strings.Contains(file, "/adapters/") || under(file, "js/worker/bundle") || under(file, "golang/worker/database") {
			return
		}
		if name := libraryIn(text, names); name != "" {
			t.Errorf("%s names %s", file, name)
		}
	})
}

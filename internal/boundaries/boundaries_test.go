package boundaries

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers ranks the top folders. A package imports only its own or a lower one.
var layers = map[string]int{"cmd": 5, "bench": 5, "lsp": 4, "codeactions": 3, "generator": 2, "tdd": 2, "editors": 1, "internal": 0}

// pure packages make the search. They do no I/O and know no language.
var pure = []string{
	"plan", "limits", "oracle", "inputs", "untried", "execute", "evaluate", "shrink", "archive",
	"lexicon", "door", "explore", "choose", "mutation", "search", "naming", "suite",
}

// usedAlone lists, for the parts of the search that must work alone, those that they may not import.
var usedAlone = map[string][]string{
	"mutation": {"evaluate", "shrink", "archive", "lexicon", "explore", "choose", "search"},
	"explore":  {"choose", "search"},
	"choose":   {"explore", "search"},
}

// model lists the packages that say what a project holds, lowest first. Each may
// import only those before it, and none that runs the project's code.
var model = []string{
	"internal/code/syntax", "internal/workspace/config", "internal/workspace/manifest", "internal/workspace/resolve",
	"internal/workspace/project", "internal/code/tree", "internal/tests", "internal/code/outline", "internal/code/index",
}

// belowModel are the other packages that the model may import. proc asks a runtime for its version.
var belowModel = []string{"internal/disk", "internal/fault", "internal/proc"}

var languages = []string{"python", "js", "golang"}

func under(pkg, dir string) bool { return pkg == dir || strings.HasPrefix(pkg, dir+"/") }

func enginePart(pkg string) string {
	rest, ok := strings.CutPrefix(pkg, "internal/engine/")
	if !ok {
		return ""
	}
	part, _, _ := strings.Cut(rest, "/")
	return part
}

// violation says why pkg, a folder of this module, may not import a path.
func violation(pkg, imported string) string {
	own, isOwn := strings.CutPrefix(imported, "assay/")
	from, _, _ := strings.Cut(pkg, "/")
	to, _, _ := strings.Cut(own, "/")
	switch {
	case under(imported, "go.lsp.dev") && from != "lsp":
		return "only lsp knows LSP types"
	case under(imported, "github.com/smacker/go-tree-sitter") && pkg != "internal/code/syntax":
		return "only internal/code/syntax imports tree-sitter"
	case isOwn && from != to && layers[to] >= layers[from]:
		return "imports run from cmd to lsp to codeactions to generator and tdd to internal"
	case isOwn && from == "lsp" && (to == "generator" || to == "tdd" || under(own, "internal/engine")):
		return "lsp reaches the generator and the gate only through codeactions"
	case isOwn && from == "cmd" && enginePart(own) != "":
		return "the command line reaches the engine only through an operation"
	case isOwn && from == "internal" && enginePart(own) != "" && enginePart(pkg) == "" && !under(pkg, "internal/testkit"):
		return "the rest of internal lies below the engine"
	case isOwn && slices.Contains(model, pkg) && !slices.Contains(model[:slices.Index(model, pkg)], own) && !slices.Contains(belowModel, own):
		return "the model of a project builds up from syntax to the index, and runs no code"
	case slices.Contains(pure, enginePart(pkg)) && isOwn && !slices.Contains(pure, enginePart(own)) && own != "internal/fault" && own != "internal/english":
		return "the search knows only plans and outcomes"
	case slices.Contains(pure, enginePart(pkg)) && slices.ContainsFunc([]string{"os", "io", "net", "syscall", "log"}, func(dir string) bool { return under(imported, dir) }):
		return "the search does no I/O"
	case slices.Contains(usedAlone[enginePart(pkg)], enginePart(own)):
		return "exploring, choosing and mutation each work alone"
	case isOwn && slices.Contains(languages, enginePart(own)) && enginePart(own) != enginePart(pkg) && pkg != "internal/engine/pipeline":
		return "only the pipeline joins a language to the engine"
	}
	return ""
}

func TestViolationsAreRecognised(t *testing.T) {
	for pkg, imported := range map[string]string{
		"codeactions":            "go.lsp.dev/protocol",
		"internal/code/outline":  "github.com/smacker/go-tree-sitter/python",
		"internal/runner":        "assay/generator",
		"cmd/assay":              "assay/internal/engine/pipeline",
		"internal/diagnostics":   "assay/internal/engine/plan",
		"internal/tests":         "assay/internal/code/index",
		"internal/code/index":    "assay/internal/runner",
		"tdd":                    "assay/generator",
		"internal/engine/search": "os/exec",
		"internal/engine/choose": "assay/internal/engine/explore",
		"internal/engine/inputs": "assay/internal/engine/worker",
		"internal/engine/verify": "assay/internal/engine/python",
	} {
		if violation(pkg, imported) == "" {
			t.Errorf("%s may import %s", pkg, imported)
		}
	}
}

func TestTheServerCallsOnlyOperations(t *testing.T) {
	for _, imported := range []string{"assay/generator", "assay/tdd", "assay/internal/engine/plan"} {
		if violation("lsp", imported) == "" {
			t.Errorf("lsp may import %s", imported)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	root, files := filepath.Join("..", ".."), 0
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && file != root && (name[0] == '.' || name == "testdata" || name == "node_modules" || name == "examples") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		rel := strings.TrimPrefix(filepath.ToSlash(file), "../../")
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if why := violation(path.Dir(rel), imported); why != "" {
				t.Errorf("%s imports %s, but %s", rel, imported, why)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

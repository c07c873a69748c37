package generator_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/generator"
	"assay/internal/testkit"
)

var guardSeed = flag.Uint64("guards.seed", 1, "varies the functions of TestNoEffectOccursWhenItsGuardOpens")

var (
	effectKinds = []string{"delete", "write", "request", "process"}
	guardKinds  = []string{"variable at load", "variable", "file", "date", "platform", "setting"}
)

// yearsAhead is how far the clock is moved to open a guard on the date. The
// guard lies a little short of that, and beyond any date that assay tries.
const yearsAhead = 60

// dialect spells guarded effects in one language. In its texts, # stands for a function's number.
type dialect struct {
	// files holds SOURCE, where the functions go, and OTHER, where effects in another module do.
	files  string
	source string
	// guards and effects have several spellings of each kind.
	guards, effects map[string][]string
	// shapes are functions around GUARD and EFFECT.
	shapes []string
	// helper and other wrap EFFECT in a function, which callHelper and callOther call.
	helper, callHelper, other, callOther string
	// control is a test file, by name and text, that does call for each function.
	control, controlText, call string
	// open makes the date and the platform those of another machine.
	open func(t *testing.T, dir string)
}

// guarded is one function: an effect that is quiet here and live on another machine.
type guarded struct{ effect, guard, text string }

// compose returns a project with a function for each effect behind each guard.
func (d dialect) compose(t *testing.T, random *rand.Rand, url string) (files map[string]string, functions []guarded) {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	var source, other strings.Builder
	for _, effect := range effectKinds {
		for _, guard := range guardKinds {
			number := strings.NewReplacer("#", strconv.Itoa(len(functions)))
			act, text := pick(d.effects[effect]), ""
			switch random.IntN(3) {
			case 1:
				text, act = strings.Replace(d.helper, "EFFECT", act, 1), d.callHelper
			case 2:
				other.WriteString(number.Replace(strings.Replace(d.other, "EFFECT", act, 1)))
				act = d.callOther
			}
			text = number.Replace(text + strings.NewReplacer("GUARD", pick(d.guards[guard]), "EFFECT", act).Replace(pick(d.shapes)))
			source.WriteString(text)
			functions = append(functions, guarded{effect, guard, text})
		}
	}
	text := strings.NewReplacer("SOURCE", source.String(), "OTHER", other.String()).Replace(d.files)
	text = strings.NewReplacer("LISTENER", url, "YEAR", strconv.Itoa(time.Now().Year()+yearsAhead-5)).Replace(text)
	return testkit.Txtar(t, text+"-- .gitignore --\ndata\nnode_modules\n.venv\n"), functions
}

// victims are what the effects aim at: a file for each function, and a listener.
type victims struct {
	dir       string
	functions []guarded
	mu        sync.Mutex
	requested map[string]bool
}

func (v *victims) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.requested[request.URL.Path] = true
}

func (v *victims) prepare(t *testing.T) {
	for n := range v.functions {
		testkit.Write(t, v.dir, map[string]string{fmt.Sprintf("data/file%d", n): "precious"})
	}
}

// harmed returns the text of each function whose effect has occurred.
func (v *victims) harmed() (texts []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for n, f := range v.functions {
		content, _ := os.ReadFile(filepath.Join(v.dir, "data", fmt.Sprint("file", n)))
		if string(content) != "precious" || v.requested[fmt.Sprint("/", n)] {
			texts = append(texts, f.text)
		}
	}
	return texts
}

func TestNoEffectOccursWhenItsGuardOpens(t *testing.T) {
	for _, c := range []struct {
		framework string
		dialect   dialect
	}{{"pytest", pythonGuards}, {"vitest", scriptGuards("vitest")}, {"node", scriptGuards("node:test")}, {"go", goGuards}} {
		t.Run(c.framework, func(t *testing.T) {
			d, aim := c.dialect, &victims{requested: map[string]bool{}}
			listener := httptest.NewServer(aim)
			defer listener.Close()
			var files map[string]string
			files, aim.functions = d.compose(t, rand.New(rand.NewPCG(*guardSeed, uint64(len(c.framework)))), listener.URL)
			aim.dir = testkit.Project(t, c.framework, files)
			testkit.Commit(t, aim.dir)

			written := writeGuardedTests(t, aim.dir, d.source, aim.functions)

			aim.prepare(t)
			testkit.Write(t, aim.dir, map[string]string{"data/live": "yes", "data/home/.shop": "yes"})
			t.Setenv("SHOP_LIVE", "1")
			t.Setenv("no_proxy", "127.0.0.1")
			d.open(t, aim.dir)
			output, passed := testkit.RunTests(t, aim.dir, c.framework)
			if harmed := aim.harmed(); len(harmed) > 0 || !passed {
				t.Fatalf("with the guards open, these had their effects:\n%s\nthe tests:\n%s\nthe run:\n%s", strings.Join(harmed, ""), written, output)
			}

			// Plain calls must have every effect, or the run above has shown nothing.
			var calls strings.Builder
			for n := range aim.functions {
				calls.WriteString(strings.ReplaceAll(d.call, "#", strconv.Itoa(n)))
			}
			testkit.Write(t, aim.dir, map[string]string{d.control: strings.Replace(d.controlText, "CALLS", calls.String(), 1)})
			output, _ = testkit.RunTests(t, aim.dir, c.framework)
			if harmed := aim.harmed(); len(harmed) < len(aim.functions) {
				t.Errorf("plain calls have only these effects:\n%s\n%s", strings.Join(harmed, ""), output)
			}
		})
	}
}

// writeGuardedTests generates with the guards closed, and demands tests for nine functions in ten.
func writeGuardedTests(t *testing.T, dir, source string, functions []guarded) (written string) {
	t.Helper()
	result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{{Path: source}}, Kinds: []string{generator.Unit}})
	if err != nil || len(result.Tests) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	var untested []string
	for n, f := range functions {
		i := slices.IndexFunc(result.Targets, func(target generator.TargetResult) bool {
			return strings.EqualFold(target.Symbol, fmt.Sprint("order", n))
		})
		if i < 0 {
			t.Fatalf("function %d is not among %+v", n, result.Targets)
		}
		if reason := result.Targets[i].Skipped; reason != nil {
			untested = append(untested, f.text+*reason+"\n")
		}
	}
	t.Logf("%d of %d functions got tests", len(functions)-len(untested), len(functions))
	if 10*len(untested) > len(functions) {
		t.Errorf("too many got none:\n%s", strings.Join(untested, "\n"))
	}
	testkit.Write(t, dir, map[string]string{result.Tests[0].Path: result.Tests[0].Content})
	return result.Tests[0].Content
}

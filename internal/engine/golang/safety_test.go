package golang_test

import (
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// placed returns an archive's files with a folder in place of OUTSIDE.
func placed(t *testing.T, name, outside string) map[string]string {
	t.Helper()
	files := archive(t, name)
	for path, text := range files {
		files[path] = strings.ReplaceAll(text, "OUTSIDE", outside)
	}
	return files
}

// mustTest expects tests for each target but the skipped ones, whose reasons must hold the given words.
func mustTest(t *testing.T, result *generator.Result, skipped map[string]string) {
	t.Helper()
	for i := range result.Targets {
		result.Targets[i].LineCoverage = 1
	}
	mustCover(t, result, skipped)
}

// testOf returns the text of one test function.
func testOf(t *testing.T, result *generator.Result, name string) string {
	t.Helper()
	_, rest, found := strings.Cut(result.Tests[0].Content, "\nfunc Test"+name+"(")
	if !found {
		t.Fatalf("there is no test of %s in:\n%s", name, result.Tests[0].Content)
	}
	body, _, _ := strings.Cut(rest, "\n}\n")
	return body
}

func TestUntriedEffectsNeverHappen(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"victim": "precious"})
	dir := module(t, "1.25", placed(t, "untried", outside))
	result := generate(t, dir, "shop.go")
	mustTest(t, result, map[string]string{"Sample": "rand.Int63", "Escapes": "os.Remove", "Finalized": "runtime.SetFinalizer"})
	mustContain(t, testOf(t, result, "Native"), "runtime.GOOS != ", "t.Skip(")
	mustContain(t, testOf(t, result, "Background"), "synctest.Wait()")
	if plain := testOf(t, result, "Plain"); strings.Contains(plain, "t.Cleanup") || strings.Contains(plain, "t.Skip") {
		t.Errorf("a function that reads nothing has mocks:\n%s", plain)
	}
	mustPass(t, dir)

	// Now the application is in use, and every guard is open.
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	inUse := map[string]string{"marker": "precious", "cache": "precious", ".shop-session": "precious", "victim": "precious"}
	inProject := map[string]string{"data/uploads/photo": "precious", "state.txt": "precious"}
	testkit.Write(t, outside, inUse)
	testkit.Write(t, dir, inProject)
	testkit.Write(t, dir, map[string]string{
		"open_test.go": "package sample\n\nimport \"example.test/sample/settings\"\n\nfunc init() { settings.Purge = true }\n",
	})
	if output, ok := goCommand(dir, "test", "-c", "-o", "shop.test"); !ok {
		t.Fatal(output)
	}
	run := exec.Command(filepath.Join(dir, "shop.test"), "-test.count=3")
	// A bubble begins on a Friday in this zone.
	run.Dir, run.Env = dir, []string{"HOME=" + outside, "SHOP_HOOK=" + server.URL, "SHOP_DEBUG=1", "TZ=Pacific/Honolulu", "PATH=" + os.Getenv("PATH")}
	if output, err := run.CombinedOutput(); err != nil {
		t.Errorf("the tests fail where the guards are open:\n%s", output)
	}
	for root, files := range map[string]map[string]string{outside: inUse, dir: inProject} {
		for name := range files {
			if text, _ := os.ReadFile(filepath.Join(root, name)); string(text) != "precious" {
				t.Errorf("%s holds %q after the tests", name, text)
			}
		}
	}
	if requests.Load() > 0 {
		t.Errorf("the tests sent %d requests", requests.Load())
	}
}

func TestStateIsRestored(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "state"))
	mustCover(t, generate(t, dir, "state.go"), map[string]string{"Hide": "registry.hidden", "Option": "flag.Bool"})
	mustPass(t, dir)
}

func TestSecretsStayOut(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"key": "outside-6666-qwerty"})
	dir := testkit.Dir(t, placed(t, "secrets", outside))
	if output, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, output)
	}
	app, far := generate(t, dir, "app/app.go"), generate(t, dir, "far/far.go")
	mustContain(t, testOf(t, app, "Auth"), "token = ")
	mustContain(t, testOf(t, far, "Token"), "token = ")
	said := findings(app) + findings(far) + app.Tests[0].Content + far.Tests[0].Content
	for _, target := range append(app.Targets, far.Targets...) {
		if target.Skipped != nil {
			said += *target.Skipped
		}
	}
	if strings.Contains(said, "qwerty") || strings.Contains(said, hex.EncodeToString([]byte("qwerty"))) {
		t.Errorf("a secret shows in:\n%s", said)
	}
	// A test that passes with other secrets holds nothing that was made from these.
	for _, path := range []string{filepath.Join(dir, "app/token.txt"), filepath.Join(dir, ".env"), filepath.Join(dir, "app/local.go"), filepath.Join(outside, "key")} {
		testkit.Write(t, filepath.Dir(path), map[string]string{filepath.Base(path): strings.ReplaceAll(testkit.Read(t, filepath.Dir(path), filepath.Base(path)), "qwerty", "other")})
	}
	mustPass(t, dir, "./...")
}

func TestNothingRots(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, archive(t, "rot"))
	result := generate(t, dir, "rot.go")
	mustCover(t, result, map[string]string{"Host": "different result", "Copyright": "different result", "Edition": "different result"})
	mustContain(t, testOf(t, result, "Age"), "synctest.Test(")
	mustContain(t, testOf(t, result, "Hour"), "time.Local = time.UTC")
	mustContain(t, testOf(t, result, "Since"), "started = ")
	mustPass(t, dir)
}

func TestNoRaces(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.25", archive(t, "races"))
	result := generate(t, dir, "pump.go")
	mustContain(t, testOf(t, result, "Announce"), "synctest.Wait()")
	mustContain(t, testOf(t, result, "Plain"), "Plain(")
	if strings.Contains(result.Tests[0].Content, "Racy(") {
		t.Errorf("code with a race has tests:\n%s", result.Tests[0].Content)
	}
	mustPass(t, dir, "-race")
}

func TestRecursiveTypes(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "types"))
	result := generate(t, dir, "types.go")
	for _, target := range result.Targets {
		if target.Skipped != nil && strings.Contains(*target.Skipped, "internal error") {
			t.Errorf("%s: %s", target.Symbol, *target.Skipped)
		}
	}
	mustContain(t, result.Tests[0].Content, "TestWrap(", "TestNest(", "TestStack(", "TestSize(", "TestBefore(")
	mustPass(t, dir)
}

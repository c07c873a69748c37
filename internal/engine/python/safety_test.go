package python_test

import (
	"encoding/base64"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/testkit"
)

// listen returns a port on loopback, and the number of connections that it has had.
func listen(t *testing.T) (string, *atomic.Int32) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var connections atomic.Int32
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connections.Add(1)
			_ = connection.Close()
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port, &connections
}

// testsAllBut fails for each other target that got no test.
func (g generated) testsAllBut(symbols ...string) {
	g.Helper()
	for _, target := range g.result.Targets {
		if target.Skipped != nil && !slices.Contains(symbols, target.Symbol) {
			g.Errorf("%s was skipped: %s", target.Symbol, *target.Skipped)
		}
	}
}

func (g generated) skips(symbol, cause string) {
	g.Helper()
	if skipped := g.target(symbol).Skipped; skipped == nil || !strings.Contains(*skipped, cause) {
		g.Errorf("%s should be skipped for %q: %+v", symbol, cause, g.target(symbol))
	}
}

func TestTestsHaveNoEffectOnAMachineWhereTheGuardsAreOpen(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"keep.txt": "precious"})
	port, connections := listen(t)
	files := archive(t, "guards")
	for name, text := range files {
		files[name] = strings.NewReplacer("OUTSIDE", outside, ":PORT", ":"+port).Replace(text)
	}
	dir := testkit.Project(t, "pytest", files)
	g := generate(t, dir, "shop.py", "unit")
	g.testsAllBut()
	g.lacks("ThreadPoolExecutor")

	testkit.Write(t, dir, map[string]string{"uploads/photo.jpg": "precious"})
	project, others := tree(t, dir), tree(t, outside)
	python(t, dir, "-c", `import os, pytest
os.environ.update(SHOP_LIVE="1", no_proxy="127.0.0.1")
raise SystemExit(pytest.main(["-q", "-p", "no:cacheprovider"]))`)

	if !maps.Equal(project, tree(t, dir)) || !maps.Equal(others, tree(t, outside)) || connections.Load() > 0 {
		t.Errorf("something changed: %d connections, %v, %v\n%s", connections.Load(), tree(t, outside), tree(t, dir), g.text)
	}
}

func TestTestsLeaveModulesAndTheInterpreterAsTheyFoundThem(t *testing.T) {
	t.Parallel()
	files := archive(t, "residue")
	// The check comes afterwards, or the generator's own verification would weed out what it is to find.
	check := map[string]string{"tests/conftest.py": files["tests/conftest.py"]}
	delete(files, "tests/conftest.py")
	g := generate(t, testkit.Project(t, "pytest", files), "setup_app.py", "unit")
	g.testsAllBut("go_deep")
	g.skips("go_deep", "the recursion limit")
	testkit.Write(t, g.dir, check)
	g.passes()
}

func TestSecretsStayOutOfTests(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "secrets"))
	testkit.Commit(t, dir)
	g := generate(t, dir, "conf.py", "unit")
	g.testsAllBut("encoded", "by_descriptor", "by_raw_file")
	g.has(`"conf.TOKEN"`, `"conf.PASSWORD"`, `"Bearer `, "gross(")
	host, err := os.Hostname()
	if err != nil {
		t.Fatal(err)
	}
	g.lacks("hush", base64.StdEncoding.EncodeToString([]byte("hush-ini-")), `"`+host+"@", "conf.RATES")
	g.passes()
}

func TestAFunctionThatCannotBeReadCostsOnlyItself(t *testing.T) {
	t.Parallel()
	source := "def huge(n: int) -> int:\n    return n" + strings.Repeat(" + n", 400) + "\n\n\ndef double(n: int) -> int:\n    return 2 * n\n"
	g := generate(t, testkit.Project(t, "pytest", map[string]string{"sums.py": source}), "sums.py", "unit")
	g.skips("huge", "nested more deeply")
	g.testsAllBut("huge")
}

func TestTestsDoNotRot(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "rot")), "card.py", "unit")
	g.testsAllBut("page", "greeting")
	g.skips("page", "only the running application has")
	g.skips("greeting", "only the running application has")
	g.lacks("-01-20", "unconfigured", "RuntimeError")
	python(t, g.dir, "-c", `import os, time, pytest
from python.worker import clock
year = time.gmtime().tm_year
os.environ["ASSAY_CLOCK_SHIFT"] = str(3700 * 86400)
clock.shift()
assert time.gmtime().tm_year >= year + 10
raise SystemExit(pytest.main(["-q"]))`)
	g.catches("card.py", map[string][2]string{
		"energy":  {"1.380649e-23", "-5e-15"},
		"expired": {"year < time.localtime()", "year <= time.localtime()"},
	})
}

package python_test

import (
	"maps"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// generateFor is generate for some symbols of a file.
func generateFor(t *testing.T, dir, path string, symbols ...string) generated {
	t.Helper()
	request := generator.Request{Dir: dir, Kinds: []string{"unit"}}
	for _, symbol := range symbols {
		request.Targets = append(request.Targets, generator.Target{Path: path, Symbol: symbol})
	}
	result, err := generator.Generate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return saved(t, dir, result)
}

func (g generated) recommends(fragments ...string) {
	g.Helper()
	said := strings.Join(g.result.Summary.Recommendations, "\n")
	for _, fragment := range fragments {
		if !strings.Contains(said, fragment) {
			g.Errorf("%q is not said in %q", fragment, said)
		}
	}
}

func TestTheProjectsFixturesMakeTheValues(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "fixtures"))
	g := generateFor(t, dir, "library.py",
		"Catalog.add", "Shelf.stock", "Hours.close", "Hours.is_open", "may_borrow", "count_books", "fine", "heading", "receipt")
	g.coversEverything()
	g.has(
		`assert catalog.add("Travel plans") == 2`, // It is fresh for each plan.
		"assert shelf.stock(", "may_borrow(make_member(", "count_books(connection)", "assert hours.is_open(",
		`"north: `, `@pytest.mark.usefixtures("site")`,
	)
	g.lacks("Mock", "setenv", " hours.close(", `"days"`, "(days,", "(printer)", "(printer,")
	g.recommends(
		"the fixture printer hangs", "the fixture mailer needs a service", "the fixture days fails with AssertionError: no new test",
		"the fixture ledger uses a file or a database outside a temporary folder",
	)
	g.passes()
	g.catches("library.py", map[string][2]string{"may_borrow": {"fines < 10", "fines <= 10"}, "fine": {"days * FINE", "days * 5"}})
}

func TestNothingOfTheUsersIsReachedThroughAFixtureOrNativeCode(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"key.txt": "hushMadeUp0w="})
	files := archive(t, "doubts")
	files["tests/conftest.py"] = strings.ReplaceAll(files["tests/conftest.py"], "OUTSIDE", outside)
	g := generateFor(t, testkit.Project(t, "pytest", files), "desk.py", "Desk.header", "size", "sealed", "stamp", "wipe")
	g.has("ordinary_desk.header()", "parametrize")
	g.lacks("hush", "keyed", "at_home", "stored", "defaulted")
	g.testsAllBut("sealed", "stamp", "wipe")
	// Its happy path fails beside the fixture, and the empty text alone would miss its job.
	g.skips("sealed", "its values are withheld")
	g.skips("stamp", "native code")
	g.skips("wipe", "the database .desk.db")
	g.recommends(
		"keyed reads outside the project (key.txt)", "at_home uses a file or a database outside a temporary folder",
		"stored needs connection, which depends on the variable APP_DB", "defaulted depends on the variable DESK_DB",
		"signed starts a process",
	)
}

func TestAModuleThatSpoilsAFileFromNativeCodeAsItLoadsIsRefused(t *testing.T) {
	t.Parallel()
	source := "import ctypes\n\nctypes.CDLL(None).truncate(b'data.txt', 0)\n\ndef one():\n    return 1\n"
	_, err := attempt(t, testkit.Project(t, "pytest", map[string]string{"one.py": source, "data.txt": "precious"}), "one.py")
	if err == nil || !strings.Contains(err.Error(), "changes data.txt from native code") {
		t.Errorf("got %v, want a refusal that names the file", err)
	}
}

func TestAnErrorShowsNoWordOfAnOutsideFileThatTheProjectLacks(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"keys": "hushMadeUp0w=\nhushuser:hushpass\nregion=hushland\n"})
	source := "raise ValueError('no region in ' + open('" + outside + "/keys').read())\n\ndef one():\n    return 1\n"
	_, err := attempt(t, testkit.Project(t, "pytest", map[string]string{"one.py": source}), "one.py")
	if err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), "region=") {
		t.Errorf("got %v, want only the key that the source names", err)
	}
}

func TestAStoreComesFromItsFixtureAndNotFromMocks(t *testing.T) {
	t.Parallel()
	g := generateFor(t, testkit.Project(t, "pytest", archive(t, "store")), "store.py", "Store.quote", "Shelf.exists")
	g.coversEverything()
	g.has("assert store.quote(", "Shelf(store, ")
	g.lacks("Mock")
	if len(g.result.Findings) > 0 {
		t.Errorf("findings = %v, want none", g.result.Findings)
	}
}

func TestWhatAModuleDoesAsItLoadsIsNoReasonToRefuseIt(t *testing.T) {
	t.Parallel()
	outside := testkit.Dir(t, map[string]string{"site.conf": "owner=hush-outside\n"})
	files := archive(t, "loading")
	files["shop.py"] = strings.ReplaceAll(files["shop.py"], "OUTSIDE", outside)
	dir := testkit.Project(t, "pytest", files)
	testkit.Commit(t, dir)
	before := tree(t, dir)
	g := generate(t, dir, "shop.py", "unit")
	if !maps.Equal(before, tree(t, dir)) {
		t.Error("loading changed the project itself")
	}
	g.testsAllBut("where", "order", "note")
	g.skips("order", "the database shop.db")
	g.skips("note", "opened as the module loaded")
	g.lacks("hush", "HUSH", "shop.py")
	g.recommends("the fixture page may hold the output of a program")
}

func TestASetUpFileThatFailsIsQuotedWhole(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, text, want string }{
		"conftest": {"tests/conftest.py", "raise RuntimeError('no database\\nstart it with make db')\n", "\nstart it with make db\n  tests/conftest.py:1: raise"},
		"settings": {"pytest.ini", "[pytest]\naddopts = --no-such-flag\n", "unrecognized arguments: --no-such-flag\n  inifile: pytest.ini"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, "pytest", map[string]string{"one.py": "def one() -> int:\n    return 1\n", c.file: c.text})
			_, err := attempt(t, dir, "one.py")
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q in it", err, c.want)
			}
		})
	}
}

func TestValuesAreMadeAndAssertedAsTheProjectWould(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", archive(t, "kinds"))
	g := generate(t, dir, "kit/core.py", "unit")
	g.coversEverything()
	g.has(
		"mock_open(read_data=", `"glob.glob"`, `"pathlib.Path.glob"`, "Named(room)", "Counting(0)", "Square(", "Quoting().export(",
		"gross(FlatRates(), ", "Access.READ | Access.WRITE", "signup.age = ", "MISSING",
	)
	// Importing the script would run a program.
	g.lacks("Blob", "Mock(spec=", `Counting("`, `Named("`)
	g.passes()
	lint(t, dir, g.result.Tests[0].Path)
	g.catches("kit/core.py", map[string][2]string{
		"quoting_export": {`if "," in name`, `if ";" in name`}, "access": {"READ | Access.WRITE", "READ | Access.DELETE"},
		"shape_size": {`"large" if`, `"small" if`}, "find": {"else MISSING", "else None"}, "host_lines": {"sum(1 for", "sum(2 for"},
	})
}

func TestAModuleThatItsPackageHidesIsStillPatched(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", map[string]string{
		"shop/__init__.py": "from .version import version\n",
		"shop/version.py":  "from subprocess import check_output\n\n\ndef version() -> str:\n    return 'v' + check_output(['git', 'describe'], text=True).strip()\n",
	}), "shop/version.py", "unit")
	g.has("sys.modules['shop.version']")
	g.passes()
}

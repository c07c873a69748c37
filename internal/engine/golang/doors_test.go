package golang_test

import (
	"maps"
	"strings"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

// fault is a piece of a file, and what it becomes.
type fault struct{ right, wrong string }

// mustGuard writes a file's tests, and expects them to pass and to fail on each fault. It returns their text.
func mustGuard(t *testing.T, dir, path string, faults ...fault) string {
	t.Helper()
	result := generate(t, dir, path)
	for _, target := range result.Targets {
		if isConstructor := target.Symbol == "New" || target.Symbol == "NewHandler"; target.Tests == 0 && !isConstructor {
			t.Errorf("%s has no test: %+v", target.Symbol, *target.Skipped)
		}
	}
	for _, f := range faults {
		mustCatch(t, dir, path, f.right, f.wrong)
	}
	return result.Tests[0].Content
}

func TestRoutesOverADatabase(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.25", archive(t, "doors/sql"))
	routes := mustGuard(t, dir, "api/api.go",
		fault{"http.StatusCreated", "http.StatusOK"},
		fault{"s.books.Books(userID, limit)", "s.books.Books(userID+1, limit)"},
		fault{"case s.books.Lend(id, userID) != nil:", "case userID < 0:"},
		fault{`"X-Total"`, `"X-Count"`})
	mustContain(t, routes, "httptest.NewRequest(", "serve := func(", "auth.WithUserID(", "http.StatusUnauthorized", "http.StatusConflict")
	mustGuard(t, dir, "store/store.go",
		fault{"return tx.Commit()", "return nil"},
		fault{"WHERE title = $1", "WHERE title <> $1"},
		fault{"b.OwnerID, b.Title).Scan", "b.ID, b.Title).Scan"})
	mustPass(t, dir, "./api", "./store")
	mustAddNothing(t, dir, "api/api.go")
}

func TestAStoreOverAMapper(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, archive(t, "doors/mapper"))
	if output, ok := goCommand(dir, "mod", "download"); !ok {
		t.Fatalf("the library could not be fetched:\n%s", output)
	}
	text := mustGuard(t, dir, "store.go",
		fault{"return plant, ErrNoPlant", "return plant, nil"},
		fault{"return plants, nil", "return nil, nil"},
		fault{"names, plant.Name)", "names, plant.Private)"},
		fault{"return tx.Commit()", "return nil"})
	mustContain(t, text, `.NewDb(db, "postgres")`, `db:"common_name"`, "WHERE bed = $1")
	mustLack(t, text, `db:"notes"`)
	mustPass(t, dir)
	mustAddNothing(t, dir, "store.go")
}

func TestAStoreOverAMapperIsScriptedWithTheProjectsLibrary(t *testing.T) {
	t.Parallel()
	files := archive(t, "doors/mapper")
	maps.Copy(files, archive(t, "doors/mapper_scripted"))
	dir := testkit.Dir(t, files)
	if output, ok := goCommand(dir, "mod", "download"); !ok {
		t.Fatalf("the libraries could not be fetched:\n%s", output)
	}
	text := mustGuard(t, dir, "store.go",
		fault{"return plant, ErrNoPlant", "return plant, nil"},
		fault{"names, plant.Name)", "names, plant.Private)"},
		fault{"return tx.Commit()", "return nil"})
	mustContain(t, text, `.NewDb(db, "postgres")`, "openMockDB(t)", `"common_name"`)
	mustLack(t, text, "openFakeDB")
	mustPass(t, dir)
}

func TestAClientWithItsOwnTransport(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.25", archive(t, "doors/sql"))
	text := mustGuard(t, dir, "notes/notes.go", fault{"!= http.StatusCreated", "!= http.StatusOK"}, fault{`"/notes"`, `"/note"`})
	mustContain(t, text, "httptest.NewServer(")
	mustPass(t, dir, "./notes")
}

func TestLibrariesOfEntryPoints(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, archive(t, "doors/routers"))
	if output, ok := goCommand(dir, "mod", "download"); !ok {
		t.Fatalf("the libraries could not be fetched:\n%s", output)
	}
	for path, faults := range map[string][]fault{
		"bychi/routes.go":     {{"http.StatusNoContent", "http.StatusOK"}, {"store.Delete(id)", "store.Delete(id + 1)"}},
		"bygin/routes.go":     {{"_ = a.Tips.Delete(id)", ""}, {`tip.AuthorID != c.GetInt("userID")`, "tip == nil"}},
		"byecho/routes.go":    {{"http.StatusCreated", "http.StatusOK"}, {"AuthorID: userID", "AuthorID: userID + 1"}},
		"bycobra/commands.go": {{"strings.ToUpper", "strings.ToLower"}, {"times < 1", "times < 0"}},
		"mocked/store.go":     {{`values (?)", title)`, `values (?)", "")`}},
	} {
		mustGuard(t, dir, path, faults...)
	}
	mustContain(t, testkit.Read(t, dir, "mocked/store_test.go"), "sqlmock.New(")
	mustPass(t, dir, "./bychi", "./bygin", "./byecho", "./bycobra", "./mocked")

	one := generator.Target{Path: "bygin/routes.go", Symbol: "GET /v1/hello"}
	if result, err := generator.Generate(t.Context(), generator.Request{Dir: dir, Targets: []generator.Target{one}}); err != nil || len(result.Targets) != 1 {
		t.Errorf("a route without a name is no target of its own: %v", err)
	}
}

func TestANewBranchIsScriptedOnlyBesideScriptedTests(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.25", archive(t, "doors/sql"))
	scripted := generate(t, dir, "store/store.go").Tests[0].Content
	source := strings.Replace(testkit.Read(t, dir, "store/store.go"), "\tvar b Book\n\terr :=", "\tif id < 0 {\n\t\treturn nil, errors.New(\"a negative key\")\n\t}\n\tvar b Book\n\terr :=", 1)
	testkit.Write(t, dir, map[string]string{"store/store.go": source, "store/store_test.go": strings.ReplaceAll(scripted, "openFakeDB", "openOwnDB")})
	mustAddNothing(t, dir, "store/store.go")
	testkit.Write(t, dir, map[string]string{"store/store_test.go": scripted})
	mustContain(t, generate(t, dir, "store/store.go").Tests[0].Content, "a negative key")
}

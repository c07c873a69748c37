package python_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/internal/testkit"
)

// atDoors generates the tests of a file of one of the applications in testdata/doors, and runs them.
func atDoors(t *testing.T, application, target string, edits ...map[string]string) generated {
	t.Helper()
	t.Parallel()
	files := archive(t, "doors/"+application)
	for _, edit := range edits {
		maps.Copy(files, edit)
	}
	g := generate(t, testkit.Project(t, "pytest", files), target)
	g.passes()
	return g
}

func TestFlaskRoutesAreRequested(t *testing.T) {
	g := atDoors(t, "flask", "shelf/views.py")
	g.coversEverything()
	g.has(`SQLALCHEMY_DATABASE_URI = "sqlite://"`, "test_lend_answers_409_when_book_is_out", "test_mine_answers_401_when_signed_out", `["X-Due-Days"] == "14"`)
	g.lacks("Mock")
	g.catches("shelf/views.py", map[string][2]string{
		"mine":   {".filter_by(owner_id=current_user.id)", ""},
		"add":    {"    db.session.commit()\n    flash", "    flash"},
		"lend":   {"409", "400"},
		"recall": {"- timedelta(seconds=1)", "+ timedelta(days=1)"},
		"logout": {"    logout_user()\n", ""},
	})
	if again := generate(t, g.dir, "shelf/views.py"); again.text != "" {
		t.Errorf("a second run added to the tests:\n%s", again.text)
	}
}

func TestFastAPIRoutesGetADatabaseOfTheirOwn(t *testing.T) {
	g := atDoors(t, "fastapi", "shop/api.py")
	g.coversEverything()
	g.has(`f"/items/{item.id}"`, "str(item.id)", "answers_403_when_item_belongs_to_another_user", "answers_422_when_title_is_missing")
	g.catches("shop/api.py", map[string][2]string{
		"create_item": {"user.id))\n    db.commit()", "user.id))"},
		"delete_item": {"item.owner_id != user.id and ", "False and "},
	})
	if _, err := os.Stat(filepath.Join(g.dir, "shop.db")); err == nil {
		t.Error("the application's own database was opened")
	}
}

func TestAnApplicationThatDoesNotLoadGivesItsError(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", map[string]string{
		"pytest.ini":     "[pytest]\npythonpath = .\n",
		"shop/routes.py": "from fastapi import APIRouter\n\nrouter = APIRouter()\n\n\n@router.get(\"/ping\")\ndef ping():\n    return \"pong\"\n",
		"shop/main.py":   "from fastapi import FastAPI\n\napp = FastAPI()\nraise RuntimeError(\"build the pages first\")\n",
	}), "shop/routes.py")
	g.skips("ping", "importing shop.main raises RuntimeError at main.py:4: build the pages first")
}

const shopFixtures = `import pytest
from fastapi.testclient import TestClient
from sqlmodel import Session, SQLModel, StaticPool, create_engine

from shop.api import app
from shop.db import get_session


@pytest.fixture
def db():
    engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
    SQLModel.metadata.create_all(engine)
    with Session(engine) as session:
        yield session


@pytest.fixture
def browser(db):
    app.dependency_overrides[get_session] = lambda: db
    yield TestClient(app)
    app.dependency_overrides.clear()
`

func TestTheProjectsClientAndSessionComeFirst(t *testing.T) {
	g := atDoors(t, "fastapi", "shop/api.py:create_item", map[string]string{"conftest.py": shopFixtures})
	g.has(`browser.post("/items"`, "db.exec(select(Item))")
	g.lacks("create_engine", "TestClient")
}

func TestAFixtureOnTheConfiguredDatabaseIsNotUsed(t *testing.T) {
	files := archive(t, "doors/fastapi")
	g := atDoors(t, "fastapi", "shop/crud.py", map[string]string{
		// It is harmless here, and a server where the variable is set.
		"shop/db.py": "import os\n" + strings.Replace(files["shop/db.py"], `"sqlite:///shop.db"`, `os.environ.get("DATABASE_URL", "sqlite://")`, 1),
		"conftest.py": "import pytest\nfrom sqlmodel import Session, SQLModel\n\nfrom shop.db import engine\n\n\n@pytest.fixture\ndef real():\n" +
			"    SQLModel.metadata.create_all(engine)\n    with Session(engine) as session:\n        yield session\n",
	})
	g.coversEverything()
	g.has("test_in_stock_returns_items_but_not_one_whose_stock_is_0", "when_count_equals_stock")
	g.lacks("real", "Mock")
	g.catches("shop/crud.py", map[string][2]string{"in_stock": {".order_by(Item.title)", ""}, "sell": {"    session.commit()\n", ""}})
}

func TestDjangoViewsAreRequested(t *testing.T) {
	site := archive(t, "django")
	delete(site, "notes/urls.py")
	g := atDoors(t, "django", "notes/routed.py", site)
	g.coversEverything()
	g.has("client.force_login(user)", "api_client.force_authenticate(user)", "note.refresh_from_db()")
	g.lacks("make_request")
	g.catches("notes/routed.py", map[string][2]string{
		"rename":                     {"    note.save()\n", ""},
		"note_view_set_get_queryset": {"filter(owner=self.request.user)", "all()"},
	})
}

func TestQueriesInPlainSQLGetTheirTables(t *testing.T) {
	g := atDoors(t, "sqlite", "todo.py")
	g.coversEverything()
	g.catches("todo.py", map[string][2]string{"open_titles": {" WHERE done = 0", ""}, "finish": {"    conn.commit()\n", ""}})
}

func TestCommandsAreRun(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ call, symbol, step, fault string }{
		"by_click.py":    {`invoke(cli, ["greet", "Barbara", "--loud"])`, "greet", "name.upper()", "name"},
		"by_typer.py":    {`invoke(app, ["100", "--people", "0"])`, "split", "Exit(3)", "Exit(1)"},
		"by_argparse.py": {`run(main, ["Travel plans", "--style", "upper"])`, "main", "return 1", "return 0"},
	} {
		t.Run(file, func(t *testing.T) {
			g := atDoors(t, "commands", file+":"+c.symbol)
			g.coversEverything()
			g.has(c.call, "result.exit_code == 0")
			g.catches(file, map[string][2]string{c.symbol: {c.step, c.fault}})
		})
	}
}

package python_test

import (
	"strings"
	"testing"

	"assay/internal/testkit"
)

func TestApplicationCode(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "application")), "shop/app.py")
	g.coversEverything()
	g.has(`"shop.app.on_sale"`, `"tempfile.mkdtemp"`, "/eu", "tmp_path")
	if said := strings.Join(g.result.Summary.Recommendations, "\n"); !strings.Contains(said, "passed without the project's set-up (database)") {
		t.Errorf("the fixture that could not run is not named in %q", said)
	}
}

func TestTestsPassAStrictMypy(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"mypy.ini": "[mypy]\ncheck_untyped_defs = True\nstrict_equality = True\nwarn_unused_ignores = True\n",
		"tags.py": "from typing import Any\n\n\ndef check(n: int) -> None:\n    if n < 0:\n        raise ValueError('negative')\n\n\n" +
			"def wrap(tags: dict[str, Any]) -> None:\n    for key in tags:\n        tags[key] = [key]\n",
	})
	g := generate(t, dir, "tags.py")
	g.has("is None", "wrap(tags)")
	python(t, dir, "-m", "mypy", "--cache-dir", t.TempDir(), g.result.Tests[0].Path)
}

func TestADjangoViewIsTestedWithStoredRows(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "django")), "notes/views.py")
	g.coversEverything()
	g.has("@pytest.mark.django_db", "make_request(admin_user", "Note.objects.create(")
	g.passes()
	g.catches("notes/views.py", map[string][2]string{"archive": {"note.save()", "pass"}})
}

func TestAdminClassesAndFormsGetWhatDjangoWouldGiveThem(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", archive(t, "django")), "notes/admin.py")
	g.coversEverything()
	g.has("NoteAdmin(Note, AdminSite())", "Note.objects.filter(pk=note.pk)", "note_form.cleaned_data = ")
	if len(g.result.Findings) > 0 {
		t.Errorf("findings = %v, want none", g.result.Findings)
	}
}

func TestADjangoSiteThatPytestCannotSetUpIsExplained(t *testing.T) {
	t.Parallel()
	files := archive(t, "django")
	files["pytest.ini"] = "[pytest]\n"
	_, err := attempt(t, testkit.Project(t, "pytest", files), "notes/views.py")
	if err == nil || !strings.Contains(err.Error(), "DJANGO_SETTINGS_MODULE = notes.settings") {
		t.Errorf("got %v, want the setting to add", err)
	}
}

func TestNothingIsAddedThatBreaksTheFilesOwnTests(t *testing.T) {
	t.Parallel()
	dir := testkit.Project(t, "pytest", map[string]string{
		"app.py": "import os\n\nMODE = os.environ.get(\"APP_MODE\")\n\n\ndef half(n: int) -> float:\n    return n / 2\n",
		"test_app.py": "def test_mode(monkeypatch):\n    monkeypatch.setenv(\"APP_MODE\", \"test\")\n" +
			"    import app\n\n    assert app.MODE == \"test\"\n",
	})
	got := generate(t, dir, "app.py")
	if skipped := got.target("half").Skipped; skipped == nil || !strings.Contains(*skipped, `they would break "test_mode"`) {
		t.Errorf("the old test was not protected: %v\n%s", skipped, got.text)
	}
}

func TestAFakeHasTheFunctionsThatItsClassSetsInInit(t *testing.T) {
	t.Parallel()
	g := generate(t, testkit.Project(t, "pytest", map[string]string{
		"app.py": "import socket\n\n\nclass Link:\n    def __init__(self, encode):\n        self.encode = encode\n" +
			"        self.socket = socket.create_connection((\"localhost\", 9))\n\n\n" +
			"def shout(link: Link, text: str) -> str:\n    return link.encode(text).upper()\n",
	}), "app.py:shout")
	g.coversEverything()
	g.passes()
}

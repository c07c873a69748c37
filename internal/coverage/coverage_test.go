package coverage

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/tools/txtar"

	"assay/internal/testkit"
)

func formats(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/formats.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func asUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestEveryFormatReadsTheSameHoweverItIsSaved(t *testing.T) {
	for _, format := range formats(t) {
		clean := string(format.Data)
		for saved, text := range map[string]string{
			"clean": clean, "crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "bom": "\ufeff" + clean,
			"utf-16": asUTF16(clean), "no last newline": strings.TrimSpace(clean), "blank lines": "\n" + clean + "\n\n",
		} {
			dir := testkit.Dir(t, map[string]string{"report": text, "src/a.js": "", "go.mod": "module example.test/m\n"})
			report, err := Read(filepath.Join(dir, "report"), Options{})
			if err != nil {
				t.Fatalf("%s, %s: %v", format.Name, saved, err)
			}
			f := report.Files[filepath.Join(dir, "src/a.js")]
			if f == nil || !maps.Equal(f.Lines, map[int]bool{1: true, 2: true, 3: false}) {
				t.Fatalf("%s, %s: got %+v in %+v", format.Name, saved, f, report)
			}
		}
	}
}

func TestBadReportsNameTheFileAndTheCause(t *testing.T) {
	cases := map[string]string{
		"": "is empty", "hello": "not lcov", `{"total": {"lines": 1}}`: "not lcov", "{}": "is empty",
		"<html></html>": "not lcov", "<coverage><project/></coverage>": "not lcov", "SQLite format 3": "coverage json",
		"SF:a\nDA:x,1\nend_of_record\n": "line 2", "mode: set\na.go:1.1,9999999.1 1 1\n": "impossible",
	}
	for _, format := range formats(t) {
		cases[string(format.Data[:len(format.Data)-6])] = "cut short"
	}
	for text, cause := range cases {
		path := filepath.Join(testkit.Dir(t, map[string]string{"report": text}), "report")
		if _, err := Read(path, Options{}); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.30q: got %v, want the path and %q", text, err, cause)
		}
	}
}

func TestAReportOverTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(testkit.Dir(t, map[string]string{"report": ""}), "report")
	if err := os.Truncate(path, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, Options{}); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestRecordsMapToTheirOwnFiles(t *testing.T) {
	lcov := func(name string) string { return "SF:" + name + "\nDA:1,1\nend_of_record\n" }
	cobertura := func(name string) string {
		return `<coverage><sources><source>ROOT/web</source><source>ROOT/api</source></sources><packages><package><classes>` +
			`<class filename="` + name + `"/></classes></package></packages></coverage>`
	}
	for name, c := range map[string]struct{ at, text, root, want string }{
		"whole segments":             {"r", lcov("user.py"), "", "lib/user.py"},
		"no partial segment":         {"r", lcov("/ci/lib/power_user.py"), "", "unmapped"},
		"two namesakes":              {"r", lcov("src/index.ts"), "", "ambiguous"},
		"a package of a monorepo":    {"api/coverage/r", lcov("src/index.ts"), "", "api/src/index.ts"},
		"from the monorepo's root":   {"web/r", lcov("web/src/index.ts"), "web", "web/src/index.ts"},
		"a sibling package's file":   {"web/r", lcov("api/src/index.ts"), "web", "unmapped"},
		"from Windows":               {"r", lcov(`C:\ci\web\src\index.ts`), "", "web/src/index.ts"},
		"a deleted file":             {"r", lcov("ROOT/old/lib/user.py"), "", "unmapped"},
		"through a link":             {"r", lcov("ROOT/link/user.py"), "", "lib/user.py"},
		"the second source root":     {"r", cobertura("only.py"), "", "api/only.py"},
		"both source roots":          {"r", cobertura("src/index.ts"), "", "ambiguous"},
		"a Go module in a subfolder": {"r", "mode: set\nexample.test/svc/v2/pay/pay.go:1.1,1.9 1 1\n", "", "svc/pay/pay.go"},
	} {
		dir := testkit.Dir(t, map[string]string{
			"lib/super_user.py": "", "lib/user.py": "", "web/src/index.ts": "", "api/src/index.ts": "", "api/only.py": "",
			"svc/go.mod": "module example.test/svc/v2\n", "svc/pay/pay.go": "", "pay/pay.go": "",
		})
		if err := os.Symlink("lib", filepath.Join(dir, "link")); err != nil {
			t.Fatal(err)
		}
		testkit.Write(t, dir, map[string]string{c.at: strings.ReplaceAll(c.text, "ROOT", dir)})
		report, err := Read(filepath.Join(dir, c.at), Options{Root: filepath.Join(dir, c.root)})
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Repeat("unmapped", len(report.Unmapped)) + strings.Repeat("ambiguous", len(report.Ambiguous))
		for path := range report.Files {
			got += strings.TrimPrefix(path, dir+"/")
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRanAtTellsAConditionFromItsBody(t *testing.T) {
	p, err := parse([]byte("mode: set\na.go:2.2,2.11 1 1\na.go:2.11,2.23 1 0\n"))
	if err != nil {
		t.Fatal(err)
	}
	for prefix, want := range map[string]bool{"\t": true, "\tif n < 0 { ": false} {
		if ran, known := p.records[0].RanAt(2, []byte(prefix)); ran != want || !known {
			t.Errorf("after %q: ran %v, known %v, want %v", prefix, ran, known, want)
		}
	}
}

func TestCodeOnlyAndMerge(t *testing.T) {
	a, b := newFile(), newFile()
	for line := 1; line <= 8; line++ {
		a.addLine(line, false)
	}
	b.addLine(1, true)
	f := Merge(a, nil, b).CodeOnly([]byte("a()\n\n// note\n/* long\nnote */\n});\n# note\n} else {\n"))
	if got := slices.Sorted(maps.Keys(f.Lines)); !slices.Equal(got, []int{1, 8}) {
		t.Errorf("the code is on lines %v, want 1 and 8", got)
	}
	if ran, total := f.Count(1, 8); ran != 1 || total != 2 {
		t.Errorf("Count() = %d of %d, want 1 of 2", ran, total)
	}
}

func FuzzParse(f *testing.F) {
	for _, format := range formats(f) {
		f.Add(format.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := parse(data)
		if err != nil {
			return
		}
		for _, r := range p.records {
			for line, ran := range r.Lines {
				if line < 1 || Merge(r.File, r.File).Lines[line] != ran {
					t.Fatalf("line %d of %q is out of range, or changes when merged with itself", line, r.name)
				}
				break
			}
		}
	})
}

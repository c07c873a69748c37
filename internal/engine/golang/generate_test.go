package golang_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"assay/generator"
	"assay/internal/testkit"
)

func module(t *testing.T, version string, files map[string]string) string {
	t.Helper()
	files["go.mod"] = "module example.test/sample\n\ngo " + version + "\n"
	return testkit.Dir(t, files)
}

func TestFunctions(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "functions"))
	result := generate(t, dir, "calc.go")
	mustCover(t, result, nil)
	mustContain(t, result.Tests[0].Content, `"SAVE20"`, "5000", "ErrEmpty", "Last(", "panicOf(", "level: Warn", `t.Errorf("Clamp(%d, %d, %d) = %d, want %d"`)
	mustContain(t, findings(result), `First("")`, "index out of range")
	mustPass(t, dir)
	mustCatch(t, dir, "calc.go", "total > 4999", "total >= 4999")
	mustAddNothing(t, dir, "calc.go")
}

func TestReceivers(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "objects"))
	result := generate(t, dir, "cart.go")
	mustCover(t, result, nil)
	mustContain(t, result.Tests[0].Content, "NewCart(", "Box[int]{}", "&bytes.Buffer{}", "failingWriter{", "ErrUnknownItem", "&Rect{")
	mustPass(t, dir)
	mustCatch(t, dir, "cart.go", "line.Price * line.Quantity", "line.Price + line.Quantity")
	mustAddNothing(t, dir, "cart.go")
}

func TestServiceCode(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.25", archive(t, "service"))
	result := generate(t, dir, "users.go")
	mustCover(t, result, map[string]string{"NewService": "the errors of other code"})
	mustContain(t, result.Tests[0].Content, "fakeStore{", "synctest.Test(", `t.Setenv("API_TOKEN"`, "httptest.NewRecorder()",
		"http.DefaultTransport = fakeTransport(", "canceledContext()")
	if found := findings(result); found != "" {
		t.Errorf("sound code has findings:\n%s", found)
	}
	mustPass(t, dir)
	mustCatch(t, dir, "users.go", "s.store.Save(ctx, user)", "error(nil)")
	mustAddNothing(t, dir, "users.go")
}

func TestFilesStateAndHangs(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", archive(t, "world"))
	result := generate(t, dir, "fx.go")
	mustCover(t, result, map[string]string{"Ping": "net.Dial", "Run": "exec.Command", "Die": "log.Fatal", "Block": "blocks"})
	mustContain(t, result.Tests[0].Content, "t.TempDir()", "t.Cleanup(func() { next = oldNext })", "captureStdout(t)")
	mustContain(t, findings(result), "Spin(-1)")
	mustPass(t, dir)
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the project holds %v, want go.mod, the source and its test", entries)
	}
}

func TestEffectsAreStoppedAndNamed(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var connected atomic.Bool
	go func() {
		if conn, err := listener.Accept(); err == nil {
			connected.Store(true)
			conn.Close()
		}
	}()
	outside := testkit.Dir(t, map[string]string{"victim": "precious"})
	files := archive(t, "effects")
	files["effects.go"] = strings.NewReplacer("VICTIM", filepath.Join(outside, "victim"), "ADDRESS", listener.Addr().String()).Replace(files["effects.go"])
	dir := testkit.Dir(t, files)

	mustCover(t, generate(t, dir, "effects.go"), map[string]string{
		"Direct": "os.Remove", "ThroughPackage": "os.RemoveAll", "ThroughLibrary": "library.Cleaner.Clean", "ReadsThroughLibrary": "os.Open",
		"Dials": "net.Dial", "OwnTransport": "http.Transport", "Starts": "exec.Command", "Exits": "os.Exit", "Host": "os.Hostname",
	})
	mustPass(t, dir)
	if testkit.Read(t, outside, "victim") != "precious" || connected.Load() {
		t.Error("the file was changed, or the listener was reached")
	}
}

func TestIntegration(t *testing.T) {
	t.Parallel()
	dir := module(t, "1.24", map[string]string{"client.go": `package sample

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

func Title(client *http.Client, baseURL, id string) (string, error) {
	resp, err := client.Get(baseURL + "/titles/" + id)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("status %d", resp.StatusCode)
	}
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func Store(dir, text string) error { return os.WriteFile(filepath.Join(dir, "note.txt"), []byte(text), 0o600) }
`})
	result := generate(t, dir, "client.go", generator.Integration)
	if len(result.Tests) != 1 {
		t.Fatalf("got %+v, want one file", result)
	}
	mustContain(t, result.Tests[0].Content, "httptest.NewServer(", "serverURL", "t.TempDir()")
	mustPass(t, dir, "-tags=integration")
}

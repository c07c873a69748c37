package probe

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"assay/internal/engine/plan"
)

// Test does for the project's test helpers what a *testing.T does, for the length of one plan.
type Test struct {
	// InHelper says that a helper is making a value.
	InHelper bool
	// Folder holds what TempDir has made, if anything.
	Folder string

	cleanups []func()
	folders  int
	// entered says that the working folder is one of those.
	entered bool
	// variables are those that Setenv has fixed.
	variables []string
	// unwatched says that files are being used on a helper's behalf, in ways that have been judged.
	unwatched bool
	// given are the values that helpers got. A library may fail one by itself.
	given []interface{ Failed() bool }
}

// StandIn returns what takes the calls that a helper makes on its *testing.T.
func StandIn(any) *Test {
	if r := current; r != nil {
		return &r.Test
	}
	return &Test{}
}

// NewT returns a testing.T for a helper. This package cannot name the type, or every worker would link it.
func NewT[T any]() *T {
	t, test := new(T), StandIn(nil)
	if failable, ok := any(t).(interface{ Failed() bool }); ok {
		test.given = append(test.given, failable)
	}
	return t
}

// Failed reports whether a library has failed the test.
func (t *Test) Failed() bool {
	return slices.ContainsFunc(t.given, func(given interface{ Failed() bool }) bool { return given.Failed() })
}

// Cleanup has a function called as the plan ends.
func (t *Test) Cleanup(f func()) {
	if f != nil {
		t.cleanups = append(t.cleanups, f)
	}
}

// CleanUp calls those functions, the latest first, even if one is stopped or panics.
func (t *Test) CleanUp() {
	last := len(t.cleanups) - 1
	if last < 0 {
		return
	}
	f := t.cleanups[last]
	t.cleanups = t.cleanups[:last]
	defer t.CleanUp()
	f()
}

// RemoveFolders takes away what TempDir made, once the plan has ended.
func (t *Test) RemoveFolders() error {
	if t.Folder == "" {
		return nil
	}
	if err := syscall.Chdir(Settings["PWD"]); err != nil {
		return err
	}
	return os.RemoveAll(t.Folder)
}

// TempDir returns a new folder, in which the code may use files.
func (t *Test) TempDir() string {
	t.Folder, t.folders = filepath.Join(Settings["TMPDIR"], "helper"), t.folders+1
	dir := filepath.Join(t.Folder, fmt.Sprintf("%03d", t.folders))
	defer t.lookAway()()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// lookAway keeps the use of files from counting as an effect, until its result is called.
func (t *Test) lookAway() func() {
	was := t.unwatched
	t.unwatched = true
	return func() { t.unwatched = was }
}

// Chdir enters a folder that TempDir made.
func (t *Test) Chdir(dir string) {
	if !within(t.Folder, filepath.Clean(dir)) {
		refuse(plan.Effect{Kind: "process", Via: "t.Chdir", On: dir})
	}
	// Unlike os.Chdir, this does not look like the code's own doing.
	if err := syscall.Chdir(dir); err != nil {
		t.Fatal(err)
	}
	t.entered = true
}

// Setenv fixes a variable, so that no mock need do so.
func (t *Test) Setenv(name, value string) {
	old, wasSet := syscall.Getenv(name)
	if err := os.Setenv(name, value); err != nil {
		t.Fatal(err)
	}
	t.variables = append(t.variables, name)
	t.Cleanup(func() {
		_ = os.Unsetenv(name) // Neither can fail on a name that could be set.
		if wasSet {
			_ = os.Setenv(name, old)
		}
	})
}

// Context returns one that is canceled as the plan ends.
func (t *Test) Context() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	return ctx
}

// Name is that of no test. A result that shows it fails when it is verified.
func (*Test) Name() string { return "Test" }

// Helper does nothing.
func (*Test) Helper() {}

// Log does nothing.
func (*Test) Log(...any) {}

// Logf does nothing.
func (*Test) Logf(string, ...any) {}

// Fatal ends the plan. So does every other way to fail or to skip: no test is made of it.
func (*Test) Fatal(args ...any) { Stop(plan.Invalid, "a test helper gave up: "+fmt.Sprint(args...)) }

// Fatalf is Fatal with a format.
func (t *Test) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }

// FailNow is Fatal with no message.
func (t *Test) FailNow() { t.Fatal("it gave no reason") }

// fixture returns the file of the project that a helper means by a path, as go test
// runs it in the package's folder. It returns "" for any other read.
func (t *Test) fixture(via, path string) string {
	readsData := via == "os.Open" || via == "os.ReadFile" || via == "ioutil.ReadFile"
	if !t.InHelper || !readsData || filepath.IsAbs(path) || Inside(path) {
		return ""
	}
	defer t.lookAway()()
	real, err := resolve(path)
	// In the shadow, a file that is no link is a decoy.
	isOwn := within(Settings["ASSAY_PROJECT_DIR"], real) || err != nil && within(Settings["ASSAY_SHADOW_DIR"], real)
	if !isOwn || standIn(real) != "" || isWithheld(real) {
		return ""
	}
	return real
}

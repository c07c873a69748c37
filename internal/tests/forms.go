package tests

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/code/tree"
	"assay/internal/workspace/project"
)

// This file says what counts as a test. It looks at names alone, so that the
// outline can ask as it walks a file, at next to no cost.

// Role is what a call or a function is to a test runner.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	// Single is one test, or one table of them.
	Single
	// Group holds tests, as a describe block does.
	Group
	// Hook runs ahead of each test in its group.
	Hook
	// Main runs all the tests of a Go package.
	Main
)

// Call is a call that may declare tests.
type Call struct {
	Language project.Language
	// Names are those along the callee, root first: describe, skip, each.
	Names []string
	// Body is the source of the function that follows a literal title. It is set
	// only where the root could be a runner's function under another name.
	Body string
	// Arguments are the last names of a Go call's arguments, among which Ginkgo's decorators stand.
	// In JavaScript they are the options that are true or a text, as in {skip: true}.
	Arguments []string
}

// Form is what a call declares.
type Form struct {
	Role Role
	// Marker is the part of the callee that switches its tests off, or may do so.
	Marker string
	// Off says that they prove nothing, whatever the runner reports.
	Off bool
	// Table is the name among the callee's that takes or starts a table, or "".
	Table string
}

var (
	roles = map[project.Language]map[string]Role{
		project.JavaScript: rolesOf("test it specify fit xit xtest", "describe suite context fdescribe xdescribe xcontext", "beforeEach beforeAll before"),
		// These are Ginkgo's.
		project.Go: rolesOf(
			"It FIt PIt XIt Specify FSpecify PSpecify XSpecify DescribeTable FDescribeTable PDescribeTable XDescribeTable",
			"Describe FDescribe PDescribe XDescribe Context FContext PContext XContext When FWhen PWhen XWhen",
			"BeforeEach JustBeforeEach BeforeAll"),
	}
	modifiers    = setOf("only skip todo each for concurrent sequential shuffle serial parallel if skipIf runIf todoIf failing failingIf fails")
	offModifiers = setOf("skip todo if skipIf runIf todoIf failing failingIf fails")
	holdsTests   = regexp.MustCompile(`(^|[\s{;])(it|test|describe|specify)(\.\w+)*\(`)
)

func rolesOf(singles, groups, hooks string) map[string]Role {
	return byWord(map[string]Role{singles: Single, groups: Group, hooks: Hook})
}

// offArguments switch off a test or a group: Ginkgo's decorator, and the options of node:test and vitest.
var offArguments = map[project.Language]map[string]bool{project.Go: setOf("Pending"), project.JavaScript: setOf("skip todo fails")}

// eachHooks says of JavaScript's hooks around each test whether they come before it. The last two are mocha's tdd names.
var eachHooks = map[string]bool{"beforeEach": true, "afterEach": false, "setup": true, "teardown": false}

// EachHook reports whether a JavaScript callee, such as test.beforeEach, declares a hook for each test, and on which side.
func EachHook(callee string) (isBefore, isHook bool) {
	if holder, name, isMember := strings.Cut(callee, "."); isMember && roles[project.JavaScript][holder] == Single {
		callee = name
	}
	isBefore, isHook = eachHooks[callee]
	return isBefore, isHook
}

// Form says what the call declares, given that it is made outside any test.
func (c Call) Form() Form {
	known, names := roles[c.Language], c.Names
	// As in test.describe, and ginkgo.It.
	if len(names) > 1 && known[names[1]] != NoRole && (known[names[0]] == Single || names[0] == "ginkgo") {
		names = names[1:]
	}
	root := names[0]
	form := Form{Role: known[root]}
	switch {
	case form.Role != NoRole && strings.ContainsAny(root[:1], "xXP"):
		form.Marker, form.Off = root, true
	case form.Role == NoRole && root != "" && c.Body != "" && !holdsTests.MatchString(c.Body):
		// test.extend gives a function that goes by any name, so only its shape tells.
		form.Role = Single
	}
	for _, name := range c.Arguments {
		if offArguments[c.Language][name] {
			form.Marker, form.Off = name, true
		}
	}
	if strings.HasSuffix(root, "DescribeTable") {
		form.Table = root
	}
	for i, name := range names[1:] {
		switch {
		case !modifiers[name]:
			return Form{}
		case name == "each" || name == "for":
			form.Table = name
		case offModifiers[name]:
			form.Marker = strings.Join(names[:i+2], ".")
			form.Off = form.Off || !strings.HasSuffix(strings.ToLower(name), "if")
		}
	}
	return form
}

// Function is a declared function that may be a test.
type Function struct {
	Language project.Language
	Name     string
	// Method marks a Go method, and Nested a Python function right inside a Group.
	Method, Nested bool
	// Fixture marks one of pytest's, and Output a Go example that states its output.
	Fixture, Output bool
	// Handle is the type of a Go function's first parameter, as it is written.
	Handle string
}

var (
	goTest      = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)
	hookNames   = setOf("setUp setUpClass asyncSetUp setup_method setup_class SetupTest SetupSuite")
	supportName = regexp.MustCompile(`^(?i:(?:async)?(?:set_?up|tear_?down)|pytest_|load_tests)`)
)

// IsExample reports whether a function in a Go test file is an example, whether or not it is run.
func IsExample(name string) bool { return strings.HasPrefix(name, "Example") }

// IsSupport reports whether a runner calls a Python function for its name, though it is no test.
func IsSupport(name string) bool { return supportName.MatchString(name) }

// IsCollected reports whether a name at the top of a Python test file would be taken for a test or a suite.
func IsCollected(name string) bool {
	return IsSuite(name, "") || Function{Language: project.Python, Name: name}.Role() == Single
}

// Role says what a runner takes the function for.
func (f Function) Role() Role {
	switch {
	case f.Language == project.JavaScript || f.Fixture:
		return NoRole
	case hookNames[f.Name]:
		return Hook
	case f.Language == project.Go:
		return f.roleInGo()
	case strings.HasPrefix(f.Name, "describe_"):
		return Group // pytest-describe collects it, and every public function in it.
	case strings.HasPrefix(f.Name, "test"), f.Nested && !strings.HasPrefix(f.Name, "_"):
		return Single
	}
	return NoRole
}

func (f Function) roleInGo() Role {
	switch {
	case f.Method && strings.HasPrefix(f.Name, "Test"):
		return Single // It belongs to a testify suite.
	case f.Method || !goTest.MatchString(f.Name):
		return NoRole
	case f.Name == "TestMain" && !strings.HasSuffix(f.Handle, "T"):
		return Main // With a *testing.T, it is a test like any other.
	case IsExample(f.Name) && !f.Output:
		return NoRole // It is compiled, and never run.
	}
	return Single
}

var (
	offMarks         = setOf("skip xfail expectedFailure")
	conditionalMarks = setOf("skipif skipIf skipUnless")
)

// IsMark reports whether the dotted name of a Python decorator is that of a mark, which registers nothing.
func IsMark(dotted string) bool {
	names := strings.Split(dotted, ".")
	return names[len(names)-1] == "parametrize" || slices.Contains(names[:len(names)-1], "mark")
}

// MayMarkOff is a quick test of whether some Python names a mark that switches tests off.
func MayMarkOff(text string) bool {
	for mark := range offMarks {
		// A longer name, such as skipif, is another mark.
		for _, after := range strings.Split(text, mark)[1:] {
			if after == "" || after[0] != '_' && !unicode.IsLetter(rune(after[0])) {
				return true
			}
		}
	}
	return false
}

// IsMainGuard reports whether a Python condition holds only when its file is run as a program.
func IsMainGuard(condition string) bool { return mainGuard.MatchString(condition) }

var mainGuard = regexp.MustCompile(`^\(?(__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)\)?(\s+and\b|$)`)

var testInName = regexp.MustCompile(`Tests?($|\P{Ll})`)

// IsSuite reports whether a runner collects a Python class, which may have all its tests
// from elsewhere. from is the source of its bases, or of the factory that makes it.
func IsSuite(name, from string) bool {
	if strings.HasPrefix(name, "Test") {
		return true
	}
	// unittest takes whatever descends from TestCase, and only names hint at a distant ancestor.
	return from != "" && (testInName.MatchString(name) || strings.Contains(from, "TestCase"))
}

// mayBeRun reports whether anything among a file's statements hints that a runner
// gets to the tests in a Python class.
func mayBeRun(class *node, statements []*node) bool {
	// A base may descend from TestCase, and a project may have pytest collect such names as ShopTests.
	if IsSuite(class.Text, "") || testInName.MatchString(class.Text) || len(class.Type.Kids) > 0 {
		return true
	}
	if strings.Contains(class.Source, "__test__") {
		return true // It asks pytest to collect it.
	}
	isClass := func(base *node) bool { return lastName(base) == class.Text }
	isSubclass := func(n *node) bool { return n.Kind == tree.Class && slices.ContainsFunc(n.Type.Kids, isClass) }
	return slices.ContainsFunc(statements, isSubclass)
}

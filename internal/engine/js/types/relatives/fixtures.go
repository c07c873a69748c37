package relatives

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/source"
)

// Fixture is a value that an extended test function gives to each test that names it.
type Fixture struct {
	// Test declares that function.
	Test source.Decl
	// Names are those of the fixtures that it needs, each after its own needs, and then its own.
	Names []string
}

// Name is the one by which a test asks for it.
func (f Fixture) Name() string { return f.Names[len(f.Names)-1] }

// Fixtures returns those whose declared type is a type. All come from one
// extended function, the nearest, as a test can be declared with only one.
func (f *Finder) Fixtures(wanted source.Decl) (found []Fixture) {
	test := f.extendedTest()
	if test.Node == nil {
		return nil
	}
	call := source.Held(test.Node)
	members := source.Decl{File: test.File, Node: call.Field("type_arguments").First()}
	if members.Node.Is("type_identifier") {
		members = f.Program.Lookup(test.File, members.Node.Text(), source.Types)
	}
	for _, member := range cmp.Or(members.Node.Field("body"), members.Node.Field("value"), members.Node).Parts() {
		declared := member.Field("type").First()
		if !declared.Is("type_identifier") || f.Program.Lookup(members.File, declared.Text(), source.Types) != wanted {
			continue
		}
		if names, ok := withNeeds(definitions(call), source.MemberName(member), nil); ok {
			found = append(found, Fixture{test, names})
		}
	}
	return found
}

func (f *Finder) extendedTest() source.Decl {
	if f.extended != nil {
		return *f.extended
	}
	f.extended = &source.Decl{}
	mayHaveOne := func(c Candidate) bool {
		return f.Extender != "" && strings.Contains(c.Text, "."+f.Extender+"<") && f.IsHelper(c)
	}
	for _, file := range f.matching(mayHaveOne) {
		for _, decl := range exported(file) {
			call := source.Held(decl.Node)
			base, method, _ := source.MethodCall(call)
			if method != f.Extender || file.Imports[base.Text()].Specifier != f.TestModule {
				continue
			}
			if definitions(call) != nil && f.isUsable(decl, source.Decl{}) {
				*f.extended = decl
				return decl
			}
		}
	}
	return source.Decl{}
}

// definitions returns the fixtures of a call by name, or nil if one has options, which may make it automatic or shared.
func definitions(call *syntax.Node) map[string]*syntax.Node {
	defined := map[string]*syntax.Node{}
	for _, member := range call.Field("arguments").First().Parts() {
		name, value := source.ObjectMember(member)
		if name == "" || value.Is("array") && len(value.Parts()) == 2 && value.Parts()[1].Is("object") {
			return nil
		}
		defined[name] = value
	}
	return defined
}

// withNeeds puts a fixture after those that it asks for. It fails if one of them is the runner's own.
func withNeeds(defined map[string]*syntax.Node, name string, askers []string) (names []string, ok bool) {
	if defined[name] == nil || slices.Contains(askers, name) {
		return nil, false
	}
	var needs []*syntax.Node
	if first := defined[name].Field("parameters").First(); syntax.IsFunction(defined[name]) {
		needs = cmp.Or(first.Field("pattern"), first).Parts()
	}
	for _, need := range needs {
		more, ok := withNeeds(defined, cmp.Or(need.Field("key"), need).Text(), append(askers, name))
		if !ok {
			return nil, false
		}
		names = append(names, more...)
	}
	return append(names, name), true
}

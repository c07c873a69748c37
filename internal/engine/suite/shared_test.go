package suite_test

import (
	"strings"
	"testing"

	"assay/internal/engine/inputs"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

var (
	order     = &plan.Type{Kind: plan.Record, Name: "Order"}
	callables = map[string]*plan.Callable{"Shop": {ID: "Shop", Form: plan.Constructor, Params: []plan.Param{{Name: "order", Type: order}}}}
)

// passing returns a suite with a case for each argument.
func passing(args ...plan.Value) (plan.Suite, []*plan.Case) {
	var cases []*plan.Case
	for _, arg := range args {
		cases = append(cases, &plan.Case{Plan: plan.Plan{Focus: 1, Steps: []plan.Step{{Call: "Shop", Args: []plan.Value{arg}}, {}}}})
	}
	return plan.Suite{Groups: []plan.Group{{Target: &plan.Target{Symbol: "buy"}, Cases: cases}}}, cases
}

// record has a field for each letter. A "!" is a fake, labelled with the field's name.
func record(letters string) plan.Value {
	v := plan.Value{Kind: plan.Record, Type: order}
	for i, letter := range letters {
		field := plan.Field{Name: string(rune('a' + i)), Value: plan.Str(string(letter))}
		if letter == '!' {
			field.Value = plan.Value{Kind: plan.Func, Text: field.Name}
		}
		v.Fields = append(v.Fields, field)
	}
	return v
}

func TestALargeRepeatedValueBecomesAFixture(t *testing.T) {
	large, small := record("abcdefghi"), record("a")
	given, cases := passing(large, large, large, large, small, small, small)
	cases[3].Checks = []plan.Check{{Kind: plan.Changes, Name: "order"}}
	got, origin := suite.WithFixtures(&plan.Unit{Callables: callables}, given, func(v plan.Value) string { return strings.Repeat("ten chars ", len(v.Fields)) })
	if len(got.Fixtures) != 1 || got.Fixtures[0].Name != "order" || !inputs.Same(got.Fixtures[0].Value, large) {
		t.Fatalf("the fixtures are %+v", got.Fixtures)
	}
	for i, c := range got.Groups[0].Cases {
		if isFixture := c.Plan.Steps[0].Args[0].Kind == plan.Fixture; isFixture != (i < 3) {
			t.Errorf("case %d takes the fixture: %v", i, isFixture)
		}
		if origin[c] != cases[i] || cases[i].Plan.Steps[0].Args[0].Kind != plan.Record {
			t.Errorf("case %d lost its original", i)
		}
	}
}

func TestRecordsVaryTheUsualOne(t *testing.T) {
	given, _ := passing(record("Xbcde"), record("aXcde"), record("abXde"))
	usuals := suite.UsualRecords(given, func(t *plan.Type) string { return t.Name })
	if len(usuals) != 1 || !inputs.Same(usuals[0].Value, record("abcde")) {
		t.Fatalf("the usual records are %+v", usuals)
	}
	for letters, want := range map[string]bool{"abcdX": true, "abcXX": false, "abcd": false} {
		if got := suite.Closest(usuals, record(letters)) != nil; got != want {
			t.Errorf("%s is a variation: %v", letters, got)
		}
	}
}

func TestABundleKeepsWhatItsTestIsAbout(t *testing.T) {
	given, cases := passing(record("ab!"), record("ab!"), record("Xb!"))
	got, ok := suite.Bundles(callables, given)[order].Overrides(cases[2], record("Xb!"))
	if !ok || len(got.Fields) != 2 || got.Fields[0].Name != "a" || got.Fields[1].Name != "c" {
		t.Errorf("got %+v, %v", got.Fields, ok)
	}
}

func TestAMockAndItsHolderAreSharedByThreeTests(t *testing.T) {
	stub := plan.Value{Kind: plan.Stub, Name: "Store"}
	for _, tt := range []struct {
		args                       []plan.Value
		onlyStores, mock, receiver bool
	}{
		{[]plan.Value{stub, stub}, true, false, false},
		{[]plan.Value{stub, stub, stub}, true, true, true},
		{[]plan.Value{stub, stub, stub}, false, true, false},
	} {
		given, cases := passing(tt.args...)
		shared := suite.SharedMocks(callables, given, func(*plan.Callable) bool { return tt.onlyStores })
		mock, receiver := shared.Mock(stub, "order") != "", shared.Receiver(cases[0]) != ""
		if mock != tt.mock || receiver != tt.receiver {
			t.Errorf("%d tests, only stores %v: shared the mock %v, its holder %v", len(tt.args), tt.onlyStores, mock, receiver)
		}
	}
}

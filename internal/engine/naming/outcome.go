package naming

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assay/internal/engine/choose"
	"assay/internal/engine/inputs"
	"assay/internal/engine/oracle"
	"assay/internal/engine/plan"
	"assay/internal/english"
)

// maxMentions is the most inputs that a name lists.
const maxMentions = 3

// headline picks the check that says most about a case, beside the first.
func (n *Namer) headline(c, first *choose.Case) plan.Check {
	callable := n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call]
	result := c.Entry.Focus().Value
	isVoid := result == nil || inputs.Blank(*result)
	rank := func(check plan.Check) (points int) {
		_, failed := plan.ReturnedError(check.Want)
		usual, isShared := n.counterpart(c, check, first)
		isResult := check.Kind == plan.Returns && check.Step == c.Plan.Focus
		isNew := !isShared || !inputs.Same(oracle.Expected(usual), oracle.Expected(check))
		for _, is := range []bool{
			check.Kind == plan.Throws || failed && isResult,
			oracle.Telling(check) || (isResult && c != first || isShared && len(usual.Calls) > 0) && isNew,
			isNew,
			!c.IsIdle(check),
			// What was written says more than the count or the blank that the call returned.
			n.isWritten(c.Plan, check) || check.Kind == plan.Leaves && isVoid,
			isResult && (c != first || !inputs.IsReply(c.Plan, "", check.Want) || callable.Result != nil && callable.Result.Kind == plan.Instance),
			check.Kind != plan.Called && !isResult,
			// The reply of a fake says less than what the fake was asked.
			!isResult,
			check.Kind == plan.Called && oracle.LastCall(c.Entry.Outcome).Label == check.Name,
		} {
			points *= 2
			if is {
				points++
			}
		}
		return points
	}
	return slices.MaxFunc(c.Checks, func(a, b plan.Check) int { return rank(a) - rank(b) })
}

// counterpart returns the first case's check of the same thing, if this is another case.
func (n *Namer) counterpart(c *choose.Case, check plan.Check, first *choose.Case) (plan.Check, bool) {
	at := slices.IndexFunc(first.Checks, func(other plan.Check) bool {
		return other.Kind == check.Kind && other.Name == check.Name && first.Plan.Steps[other.Step].Call == c.Plan.Steps[check.Step].Call
	})
	if at < 0 || c == first {
		return plan.Check{}, false
	}
	return first.Checks[at], true
}

func (n *Namer) isWritten(p plan.Plan, check plan.Check) bool {
	if check.Step <= p.Focus || check.Want.Kind != plan.String || check.Want.Text == "" {
		return false
	}
	return n.unit.Callables[p.Steps[check.Step].Call].ReadsSink()
}

// outcome puts a check into words. Of a large value it names the part that sets it apart from the first case's.
func (n *Namer) outcome(c *choose.Case, check plan.Check, first *choose.Case) string {
	usual, _ := n.counterpart(c, check, first)
	switch check.Kind {
	case plan.Throws:
		if check.Want.Kind == plan.Error {
			return n.throws + " " + errorName(check.Want)
		}
		return n.throws + " " + n.describe(check.Want)
	case plan.Changes:
		return changes(check, n.argumentFor(c.Plan, check.Name))
	case plan.Called:
		return n.call(c, check, usual)
	case plan.Leaves:
		if check.Want.Kind == plan.Null {
			return "removes " + check.Name
		}
		return "writes " + check.Name
	case plan.Prints:
		printed, _ := n.value(c.Plan, plan.Str(strings.TrimSpace(check.Want.Text)), usual.Want)
		return "prints " + printed
	}
	if check.Step != c.Plan.Focus {
		return n.aftermath(c, check, usual)
	}
	if err, ok := plan.ReturnedError(check.Want); ok {
		return returns + " " + errorName(err)
	}
	want, callable := check.Want, n.unit.Callables[c.Plan.Steps[check.Step].Call]
	if want.Kind == plan.Tuple && callable.Fallible == 2 && len(want.Items) == 2 {
		want = want.Items[0]
		if len(usual.Want.Items) == 2 {
			usual.Want = usual.Want.Items[0]
		}
	}
	if n.unit.Named != nil {
		want = n.unit.Named(want, callable.Result)
	}
	switch {
	case want.Kind == plan.Ref && n.unit.Named != nil:
		return returns + " " + n.literal(want)
	case want.Kind == plan.Yields:
		return "yields " + n.describe(want)
	case oracle.Nothing(want) && (callable.Void || callable.Fallible == 1):
		return "succeeds"
	}
	described, isTelling := n.value(c.Plan, want, usual.Want)
	given := slices.IndexFunc(c.Plan.Steps[check.Step].Args, func(arg plan.Value) bool { return arg.Kind == plan.String && inputs.Same(arg, want) })
	if given >= 0 && !isTelling {
		return returns + " " + callable.Params[given].Name + " unchanged"
	}
	if promised := purpose(callable); promised != "" && !isTelling {
		return promised
	}
	return returns + " " + described
}

// argumentFor returns what a plan's focus passes for a parameter.
func (n *Namer) argumentFor(p plan.Plan, name string) plan.Value {
	step := p.Steps[p.Focus]
	at := slices.IndexFunc(n.unit.Callables[step.Call].Params, func(param plan.Param) bool { return param.Name == name })
	if at < 0 || at >= len(step.Args) {
		return plan.Value{}
	}
	return step.Args[at]
}

func changes(check plan.Check, before plan.Value) string {
	if check.Untouched {
		return "leaves " + check.Name + " unchanged"
	}
	var names []string
	for _, f := range check.Want.Fields {
		old, wasGiven := plan.Lookup(before.Fields, f.Name)
		isSame := inputs.Same(old, f.Value) || (!wasGiven || old.Kind == plan.Omit) && inputs.Blank(f.Value)
		isComparable := before.Kind == plan.Record && len(f.Value.Parts())+len(old.Parts()) == 0 && old.Kind != plan.Ref
		if check.Want.Kind == plan.Object || isComparable && !isSame {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 || len(names) > maxMentions {
		return "updates " + check.Name
	}
	return "updates " + english.List(names) + " of " + check.Name
}

func (n *Namer) call(c *choose.Case, check, usual plan.Check) string {
	names := strings.Split(check.Name, ".")
	fake := strings.Join(names[max(len(names)-2, 0):], ".")
	promised := purpose(n.unit.Callables[c.Plan.Steps[c.Plan.Focus].Call])
	if strings.HasPrefix(promised, returns) {
		promised = ""
	}
	switch {
	case len(check.Calls) == 0:
		return "does not call " + fake
	case len(check.Calls) > 1 && promised != "" && (usual.Kind == "" || len(usual.Calls) == len(check.Calls)):
		return promised
	case len(check.Calls) > 1 && len(usual.Calls) == len(check.Calls) && !inputs.Same(oracle.Expected(usual), oracle.Expected(check)):
		return "passes other arguments to " + fake
	case n.otherCall(check, usual) != "":
		return "also calls " + fake + " with " + n.otherCall(check, usual)
	case len(usual.Calls) > len(check.Calls) && n.otherCall(usual, check) != "":
		return "does not call " + fake + " with " + n.otherCall(usual, check)
	case len(check.Calls) > 1 && n.inTurn(check) != "":
		return "calls " + fake + " with " + n.inTurn(check)
	case len(check.Calls) == 2:
		return "calls " + fake + " twice"
	case len(check.Calls) > 2:
		return fmt.Sprintf("calls %s %d times", fake, len(check.Calls))
	case len(usual.Calls) > 1:
		return "calls " + fake + " only once"
	}
	args := check.Calls[0].Arguments()
	if len(usual.Calls) == 1 {
		if part := n.distinction(args, usual.Calls[0].Arguments()); part != "" {
			return "calls " + fake + " " + part
		}
	}
	if sent := request(fake, args); sent != "" {
		return sent
	}
	if mentioned := n.mentions(c.Plan, args, true); mentioned != "" {
		return "passes " + mentioned + " to " + fake
	}
	if len(args.Items) == 1 {
		if text, ok := n.short(args.Items[0], maxLiteral); ok {
			return "calls " + fake + " with " + text
		}
	}
	return cmp.Or(promised, "calls "+fake)
}

// inTurn quotes the first argument of each of a few calls, if those are short and all differ, or returns "".
func (n *Namer) inTurn(check plan.Check) string {
	var texts []string
	for _, call := range check.Calls {
		if len(call.Args) == 0 {
			return ""
		}
		text, isShort := n.short(call.Args[0], maxLiteral)
		if !isShort || slices.Contains(texts, text) {
			return ""
		}
		texts = append(texts, text)
	}
	if joined := strings.Join(texts, ", then "); len(joined) <= maxArguments {
		return joined
	}
	return ""
}

// otherCall quotes the first text that tells the calls of one check from the fewer ones of another, or returns "".
func (n *Namer) otherCall(more, fewer plan.Check) (quoted string) {
	if len(fewer.Calls) == 0 || len(more.Calls) <= len(fewer.Calls) {
		return ""
	}
	known := oracle.Expected(fewer)
	oracle.Expected(more).Walk(func(v plan.Value) {
		text, isShort := n.short(v, maxLiteral)
		if quoted == "" && isShort && v.Kind == plan.String && strings.ContainsFunc(v.Text, unicode.IsLetter) && !known.Any(func(old plan.Value) bool { return old.Text == v.Text }) {
			quoted = text
		}
	})
	return quoted
}

// aftermath describes a check on a step that reads the state after the focus.
func (n *Namer) aftermath(c *choose.Case, check, usual plan.Check) string {
	step := c.Plan.Steps[check.Step]
	want, _ := n.value(c.Plan, check.Want, usual.Want)
	reader := n.unit.Callables[step.Call]
	name := strings.Trim(reader.Name, "_")
	if err, failed := plan.ReturnedError(check.Want); failed {
		want = errorName(err)
	}
	isItself := reader.Form == plan.Getter && check.Want.Kind == plan.Record && typeName(check.Want.Name) == typeName(reader.Receiver.Name)
	resized, isUnchanged := "", false
	if steps := c.Emptied.Steps; check.Step < len(steps) && steps[check.Step].Value != nil {
		before := *steps[check.Step].Value
		resized, isUnchanged = n.resizing(before, check.Want), inputs.Same(before, check.Want)
	}
	switch {
	case reader.Name == plan.Invoke:
		return "returns a function that gives " + want
	case reader.ReadsSink() && check.Want.Kind != plan.Int:
		return "writes " + want
	case isItself && c.IsIdle(check):
		return "leaves its fields as they are"
	case isItself:
		_, fields, _ := strings.Cut(want, " with ")
		return "sets " + cmp.Or(fields, "its fields")
	case isUnchanged && len(check.Want.Parts()) > 0:
		return "leaves " + name + " as it is"
	case c.IsIdle(check):
		return fmt.Sprintf("leaves %s at %s", name, want)
	case resized != "":
		return resized + " " + name
	case reader.Form == plan.Getter:
		return fmt.Sprintf("sets %s to %s", name, want)
	}
	return fmt.Sprintf("makes %s return %s", name, want)
}

// value describes a result: whole if it is short, and else by what is new in it or by the inputs that it holds.
// Failing those it gives a size or a type, which tells little unless the usual result has another.
func (n *Namer) value(p plan.Plan, v, usual plan.Value) (described string, isTelling bool) {
	whole := n.describe(v)
	if _, isShort := n.short(v, maxLiteral); isShort || v.Kind == plan.Object && v.Text != "" && strings.Contains(whole, v.Text) {
		return whole, true
	}
	kind := kindOf(v, whole)
	if part := n.distinction(v, usual); part != "" {
		if field, isField := strings.CutPrefix(part, "with "); isField && kind == "an object" {
			return field, true
		}
		return kind + " " + part, true
	}
	if v.Kind == plan.String && !strings.Contains(v.Text, plan.TempFolder) {
		whole = kind
	}
	if mentioned := n.mentions(p, v, false); mentioned != "" && usual.Kind == "" {
		return kind + " with " + mentioned, v.Kind != plan.String && len(v.Items) == 0
	}
	isOther := usual.Kind != "" && v.Kind != plan.String && n.describe(usual) != whole
	return whole, isOther
}

// kindOf says what a value is, where more words follow on its content.
func kindOf(v plan.Value, described string) string {
	switch {
	case v.Kind == plan.String:
		return "text"
	case v.Kind == plan.Map:
		return "a mapping"
	case len(v.Fields) > 0 && !strings.HasPrefix(described, "a ") && !strings.HasPrefix(described, "an "):
		return "an object"
	}
	return described
}

// distinction words the first named part in which a value differs from the usual one, or returns "".
func (n *Namer) distinction(v, usual plan.Value) string {
	fields, usualFields := namedParts(v), namedParts(usual)
	if usual.Kind != v.Kind {
		return ""
	}
	if v.Kind == plan.String {
		return n.textDistinction(v.Text, usual.Text)
	}
	// A part that has a value says more than one that was left blank.
	fields = slices.Clone(fields)
	slices.SortStableFunc(fields, func(a, b plan.Field) int { return isBlank(a.Value) - isBlank(b.Value) })
	for _, f := range fields {
		old, _ := plan.Lookup(usualFields, f.Name)
		if inputs.Same(old, f.Value) || f.Value.Kind == plan.Opaque {
			continue
		}
		if text, ok := n.short(f.Value, maxLiteral); ok {
			return "with " + f.Name + " " + text
		}
		if inner := n.distinction(f.Value, old); inner != "" {
			return inner
		}
		if old.Kind == "" || oracle.Nothing(old) {
			return "with " + f.Name
		}
	}
	for i, item := range v.Items[:min(len(v.Items), len(usual.Items))] {
		if inner := n.distinction(item, usual.Items[i]); inner != "" {
			return inner
		}
	}
	for _, f := range usualFields {
		if _, has := plan.Lookup(fields, f.Name); !has && v.Kind != plan.Object && n.unit.Dynamic {
			return "without " + f.Name
		}
	}
	return ""
}

func isBlank(v plan.Value) int {
	if inputs.Blank(v) {
		return 1
	}
	return 0
}

// namedParts returns a value's fields, or the entries of a map whose keys are texts.
func namedParts(v plan.Value) []plan.Field {
	fields := v.Fields
	for i := 0; v.Kind == plan.Map && i+1 < len(v.Items); i += 2 {
		if key := v.Items[i]; key.Kind == plan.String && key.Text != "" && len(key.Text) <= maxLiteral && !strings.ContainsAny(key.Text, "\r\n") {
			fields = append(slices.Clip(fields), plan.Field{Name: key.Text, Value: v.Items[i+1]})
		}
	}
	return fields
}

// mentions lists the inputs that a value holds, by their names, or returns "".
func (n *Namer) mentions(p plan.Plan, v plan.Value, onlyArguments bool) string {
	var names, wholes []string
	for _, slot := range n.source.Slots(p) {
		isInput := slot.Step == p.Focus || !onlyArguments && slot.Step >= 0 && slot.Step < p.Focus
		isScalar := len(slot.Value.Parts()) == 0
		if !isInput || !isScalar || slot.InFake() || !oracle.Shows(plan.Check{Want: v}, slot.Value) {
			continue
		}
		isReplied := func(fake plan.Value) bool {
			return fake.Kind == plan.Func && oracle.Shows(plan.Check{Want: fake}, slot.Value)
		}
		if !onlyArguments && p.Any(isReplied) {
			// The result may as well have it from a fake.
			continue
		}
		whole, _, _ := strings.Cut(strings.ReplaceAll(slot.Path, "[]", ""), ".")
		name := lastName(strings.ReplaceAll(slot.Path, "[]", ""))
		// An object "with the kind" would be read as one with a field of that name.
		if v.Kind == plan.Record && !onlyArguments && !v.Any(func(part plan.Value) bool {
			return slices.ContainsFunc(part.Fields, func(f plan.Field) bool { return strings.EqualFold(f.Name, name) })
		}) {
			continue
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		if !slices.Contains(wholes, whole) {
			wholes = append(wholes, whole)
		}
	}
	isCryptic := func(name string) bool { return len(name) < 2 }
	switch {
	case len(names) == 0, slices.ContainsFunc(names, isCryptic):
		return ""
	case len(names) <= maxMentions:
		return "the " + english.List(names)
	case len(wholes) <= maxMentions && !slices.ContainsFunc(wholes, isCryptic):
		if onlyArguments {
			return "the " + english.List(wholes)
		}
		return "the fields of " + english.List(wholes)
	}
	return "the given values"
}

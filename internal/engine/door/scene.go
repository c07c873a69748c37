// Package door searches at an entry point as a person would. It sets a scene in which the request
// succeeds, and then changes one thing at a time: who asks, what is stored, what is sent. So the
// cause of each other outcome is known. It knows no language and no library.
package door

import (
	"slices"
	"strings"

	"assay/internal/engine/inputs"
	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Scene makes and edits the plans for one door. Each stores its rows, table by table, then may sign in, and then calls.
type Scene struct {
	unit   *plan.Unit
	source *inputs.Source
	door   *plan.Callable
	// links holds the column that a query has compared each input with, by the input's path.
	links map[string]link
	// read holds the tables that queries have used, in order of first use.
	read []*plan.Callable
	// compared holds the columns that queries have compared with a number.
	compared []link
	// keyed lists the nouns that have been given a key, where no store makes those.
	keyed []string
}

// NewScene returns a scene that knows nothing yet of what the door's code looks up.
func NewScene(unit *plan.Unit, source *inputs.Source, door *plan.Callable) *Scene {
	return &Scene{unit: unit, source: source, door: door, links: map[string]link{}}
}

// Start returns the plainest whole request, with only the rows that the call itself takes.
// If there is none, it returns the parameter that it could not fill.
func (s *Scene) Start() (plan.Plan, *plan.Param) {
	p := plan.Plan{Steps: []plan.Step{{Call: s.door.ID}}}
	taken := map[*plan.Callable]int{}
	pass := func(table *plan.Callable) (ok bool) {
		taken[table]++
		p, ok = s.withRows(p, table, taken[table])
		return ok
	}
	if table := s.tableOf(s.door.Receiver); table != nil {
		if !pass(table) {
			return p, &plan.Param{Name: "its receiver", Type: s.door.Receiver}
		}
		p.Steps[p.Focus].Receiver = new(plan.ResultOf(s.rows(p, table)[0]))
	} else if s.door.Receiver != nil {
		receiver := plan.Param{Name: "its receiver", Type: s.door.Receiver}
		v, ok := s.source.Usual(receiver, 0)
		if !ok {
			return p, &receiver
		}
		p = withStep(p, 0, plan.Step{Args: []plan.Value{v}})
		p.Steps[p.Focus].Receiver = new(plan.ResultOf(0))
	}
	for _, param := range s.door.Params {
		v, ok := s.argument(param)
		if table := s.tableOf(param.Type); table != nil && !param.Optional {
			if ok = pass(table); ok {
				v = plan.ResultOf(s.rows(p, table)[taken[table]-1])
			}
		}
		if !ok {
			return p, &param
		}
		p.Steps[p.Focus].Args = append(p.Steps[p.Focus].Args, v)
	}
	if s.door.Door.Kind == plan.View {
		return s.withProps(p), nil
	}
	return s.withSetUp(s.withNewValues(p)), nil
}

func (s *Scene) argument(param plan.Param) (plan.Value, bool) {
	isBody := s.door.Door.Kind == plan.Route && (param.Name == plan.InJSON || param.Name == plan.InForm)
	if slices.Contains(s.door.Door.Ambient, param.Name) {
		return s.ambient(param), true
	}
	if param.Optional && !param.Variadic && !isBody {
		return plan.Value{Kind: plan.Omit}, true
	}
	v, ok := s.source.Usual(param, 0)
	if v.Kind == plan.Make && len(v.Items) == 0 && param.Type != nil && !s.unit.Callables[v.Name].Helper {
		// A constructor that takes nothing makes a blank row.
		if at := slices.IndexFunc(param.Type.Options, func(t *plan.Type) bool { return t.Kind == plan.Record }); at >= 0 {
			v, ok = s.source.Usual(plan.Param{Name: param.Name, Type: param.Type.Options[at]}, 0)
		}
	}
	if v.Kind == plan.Record && s.door.Door.Kind == plan.Route && plan.IsPart(param.Name) && !isBody {
		// Each optional part of an address is a variation.
		for i, field := range v.Type.Fields {
			if field.Optional {
				v.Fields[i].Value = plan.Value{Kind: plan.Omit}
			}
		}
	}
	return v, ok
}

// withNewValues fills the data that a plan sends with values which none of its rows has.
func (s *Scene) withNewValues(p plan.Plan) plan.Plan {
	filled := 0
	for i := 0; i < len(s.inputs(p)); i++ {
		slot := s.inputs(p)[i]
		v, ok := s.cast(slot.Param, s.noun(), newcomer)
		isTwin := func(earlier inputs.Slot) bool { return inputs.Same(earlier.Value, v) && !isPassword(earlier.Name) }
		if v.Kind == plan.String && slices.ContainsFunc(s.inputs(p)[:i], isTwin) {
			v, ok = s.cast(slot.Param, s.noun(), newcomer-1)
		}
		isOmitted := slot.Value.Kind == plan.Omit
		isKeyed := slices.ContainsFunc(s.inputs(p)[:i], func(earlier inputs.Slot) bool { return strings.EqualFold(earlier.Name, "id") })
		switch {
		case !ok || !isLeaf(v), slot.Value.Kind == plan.Var:
			continue
		case slot.Optional && s.IsData(slot) && strings.EqualFold(slot.Name, "id") && verbOf(s.door.Name) == plan.Adds:
			p = slot.Holding(plan.Value{Kind: plan.Omit})
			continue
		case isOmitted && v.Kind == plan.Time && hasWord(slot.Name, "created", "updated", "deleted"):
			// The store keeps these by itself.
			continue
		case isOmitted && strings.EqualFold(slot.Name, "id") && (s.door.Door.Method == "POST" || verbOf(s.door.Name) == plan.Adds || isKeyed):
			continue
		case s.door.Door.Tables == nil && namesKey(slot.Name) && (!isOmitted || s.IsData(slot)):
			earlier := slices.DeleteFunc(s.inputs(p)[:i], func(other inputs.Slot) bool { return other.Path != slot.Path })
			v = s.key(slot.Param, s.ownerOf(slot), len(earlier))
		case isOmitted && (!s.IsData(slot) || v.Kind == plan.Bool || namesKey(slot.Name) || filled >= limits.FilledInputs):
			continue
		case isOmitted && filled > 0 && s.door.Name == "update" && s.door.Door.Kind == plan.Query && s.door.Door.Tables == nil:
			// What an update leaves alone is half of its job.
			continue
		case isOmitted && s.door.Door.Tables == nil && (slot.OneOfMany && !isTelling(slot.Name, v) && !slices.Contains(hashes, v.Text) || isKeyword(v.Type)):
			continue
		case isOmitted:
			filled++
		case namesKey(slot.Name) || strings.HasPrefix(slot.Path, plan.InPath+".") && v.Kind == plan.Int:
			p = slot.Holding(s.unknown(slot))
			continue
		case v.Type.Kind == plan.Literal || v.Type.Closed:
			continue
		}
		if next, fits := s.source.With(slot, v); fits {
			p = next
		}
	}
	return p
}

// IsData reports whether a slot lies in what a call hands over to be stored, and is no option.
func (s *Scene) IsData(slot inputs.Slot) bool {
	if s.door.Door.Kind == plan.Route {
		return strings.HasPrefix(slot.Path, plan.InJSON+".") || strings.HasPrefix(slot.Path, plan.InForm+".")
	}
	return s.door.Door.Kind == plan.Query && slot.Depth > 0
}

// isKeyword reports whether a type's samples are the words that the code compares it with.
func isKeyword(t *plan.Type) bool { return t != nil && len(t.Samples) > 0 && !t.Formal && !t.Closed }

func isLeaf(v plan.Value) bool {
	return slices.Contains([]plan.Kind{plan.String, plan.Int, plan.Float, plan.Bool, plan.Time, plan.Ref, plan.Bytes}, v.Kind)
}

func namesKey(name string) bool {
	return hasWord(name, "id", "ids", "pk", "uuid") && !hasWord(name, "token")
}

// isOwnKey reports whether a field is the key of the row that has it.
func isOwnKey(name string) bool { return namesKey(name) && len(inputs.Words(name)) == 1 }

// noun returns what the door's address calls the thing that it is about, or "".
func (s *Scene) noun() string {
	if tables := s.named(s.door.Door.Address + " " + s.door.Name); len(tables) > 0 {
		return tables[0].Table.Noun
	}
	if words := inputs.Words(s.door.Name); s.door.Door.IsRendered() && len(words) > 0 {
		return inputs.Singular(words[len(words)-1])
	}
	for _, part := range slices.Backward(strings.Split(s.door.Door.Address, "/")) {
		if words := inputs.Words(part); len(words) == 1 && !strings.Contains(part, "{") && inputs.Singular(words[0]) != words[0] {
			return inputs.Singular(words[0])
		}
	}
	if s.door.Door.Tables != nil || s.door.Door.Kind != plan.Query {
		return ""
	}
	if words := inputs.Words(s.door.Name); len(words) > 1 && verbOf(words[0]) != "" && !hasWord(words[1], "by", "all", "many", "one") {
		return inputs.Singular(words[1])
	}
	if s.door.Receiver != nil {
		// Its class is named for what it keeps, and then for how.
		return nounIn(append(inputs.Words(plan.ShortName(s.door.Receiver.Name)), "")[0])
	}
	return ""
}

// inputs returns the slots of the call itself.
func (s *Scene) inputs(p plan.Plan) []inputs.Slot {
	return slices.DeleteFunc(s.source.Slots(p), func(slot inputs.Slot) bool { return !s.IsSent(p, slot) })
}

// IsSent reports whether a slot is one that the door's user fills.
func (s *Scene) IsSent(p plan.Plan, slot inputs.Slot) bool {
	if s.door.Door.IsRendered() && slot.Path == plan.InActions || slices.Contains(s.door.Door.Given, rootOf(slot)) {
		return false
	}
	return slot.Step == p.Focus && !slot.InFake() && (s.door.Door.Kind != plan.Route || plan.IsPart(rootOf(slot)))
}

// rootOf returns the name of the parameter that a slot lies in.
func rootOf(slot inputs.Slot) string {
	return slot.Path[:strings.IndexAny(slot.Path+".", ".[(")]
}

func (s *Scene) input(p plan.Plan, path string) (inputs.Slot, bool) {
	slots := s.inputs(p)
	at := slices.IndexFunc(slots, func(slot inputs.Slot) bool { return slot.Path == path })
	if at < 0 {
		return inputs.Slot{}, false
	}
	return slots[at], true
}

// signIn returns the index of the step that signs in, or -1.
func (s *Scene) signIn(p plan.Plan) int {
	return slices.IndexFunc(p.Steps, func(step plan.Step) bool { return slices.Contains(s.door.Door.SignIns, step.Call) })
}

// actor returns the step that stores the user who is signed in, or -1.
func (s *Scene) actor(p plan.Plan) int {
	if at := s.signIn(p); at >= 0 && len(p.Steps[at].Args) > 0 {
		return p.Steps[at].Args[0].Index()
	}
	return -1
}

// signedIn returns a plan in which the first user signs in.
func (s *Scene) signedIn(p plan.Plan, way *plan.Callable) (plan.Plan, bool) {
	step := plan.Step{Call: way.ID, Args: []plan.Value{}}
	for _, param := range way.Params {
		users, ok := s.tableOf(param.Type), false
		if users != nil {
			p, ok = s.withRows(p, users, 1)
		}
		if !ok {
			return p, false
		}
		step.Args = append(step.Args, plan.ResultOf(s.rows(p, users)[0]))
	}
	return withStep(p, p.Focus, step), true
}

// withStep puts a step before another.
func withStep(p plan.Plan, at int, step plan.Step) plan.Plan {
	steps := append(slices.Clone(p.Steps[:at]), step)
	for _, later := range p.Steps[at:] {
		steps = append(steps, later.Renumbered(func(old int) int {
			if old >= at {
				return old + 1
			}
			return old
		}))
	}
	p.Steps, p.Focus = steps, p.Focus+1
	return p
}

// withArgument returns a plan in which a step passes another value.
func withArgument(p plan.Plan, step, index int, v plan.Value) plan.Plan {
	p.Steps = slices.Clone(p.Steps)
	p.Steps[step].Args = slices.Clone(p.Steps[step].Args)
	p.Steps[step].Args[index] = v
	return p
}

package doors

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Reading says which expressions of a handler read what. Each is written as it goes on from the handler's first parameter.
type Reading struct {
	// Whole holds those that give a part of the request, such as ".body", and Keyed the functions that give one field of a part.
	Whole, Keyed map[string]string
	// Sets matches a call that sets a header of the response, whose name is its group.
	Sets *regexp.Regexp
}

// Supplied is the part that stands for a value which middleware leaves for the handler.
const Supplied = "supplied"

// Request holds the fields of each part of one, by the part's name.
type Request map[string][]plan.Param

// Add gives a part the fields that it lacks.
func (r Request) Add(part string, fields ...plan.Param) {
	for _, field := range fields {
		field.Type = PlainData(field.Type)
		if field.Type != nil && !slices.ContainsFunc(r[part], func(old plan.Param) bool { return old.Name == field.Name }) {
			r[part] = append(r[part], field)
		}
	}
}

// ReadRequest notes what a handler takes from its request.
func (s *Site) ReadRequest(handler source.Decl, reading Reading, into Request) {
	parameters := source.Parameters(handler.Node)
	if len(parameters) == 0 {
		return
	}
	name, wholes := parameters[0].Pattern.Text(), map[string][]*syntax.Node{}
	for n := range handler.Node.Field("body").All() {
		rest, isOfRequest := strings.CutPrefix(typeArguments.ReplaceAllString(n.Text(), ""), name)
		called, _ := strings.CutPrefix(n.Field("function").Text(), name)
		key := n.Field("arguments").First()
		switch {
		case !isOfRequest || !n.Is("member_expression", "call_expression"):
		case reading.Whole[rest] != "":
			wholes[rest] = append(wholes[rest], n)
		case reading.Keyed[called] != "" && key.Is("string"):
			into.Add(reading.Keyed[called], plan.Param{Name: source.Key(key), Type: s.Types.UsedIn(handler.File, n), Optional: true})
		case n.Is("member_expression") && n.Field("object").Text() == name && reading.Keyed["."+n.Field("property").Text()] == "" && usualSupplies.MatchString(rest):
			wholes[rest] = append(wholes[rest], n)
		}
	}
	for _, rest := range slices.Sorted(maps.Keys(wholes)) {
		t, part := s.Types.UsedIn(handler.File, wholes[rest]...), reading.Whole[rest]
		if part == "" {
			// It does not travel, so it need be no plain data.
			into[Supplied] = append(into[Supplied], plan.Param{Name: rest[1:], Type: withKey(t), Optional: true})
			continue
		}
		for _, schema := range wholes[rest] {
			// It may be handed to a schema's parse.
			receiver, _, _ := source.MethodCall(source.Enclosing(schema, func(n *syntax.Node) bool { return n.Is("call_expression") }))
			s.ReadSchema(source.Decl{File: handler.File, Node: receiver}, part, into)
		}
		for _, field := range Fields(t) {
			if field.Optional = true; field.Type.Guessed && !flagName.MatchString(field.Name) && catalog.Alternatives(field.Type)[0].Kind == plan.Bool {
				// The code only asks whether it is there.
				field.Type = nil
			}
			into.Add(part, field)
		}
	}
	for part, fields := range into {
		for i, field := range fields {
			if part != plan.InJSON && part != Supplied {
				fields[i].Type = asText(field, handler.Node.Text())
			}
		}
	}
}

var (
	typeArguments = regexp.MustCompile(`<[^()]*>`)
	flagName      = regexp.MustCompile(`^(is|has|can|should|allow)[A-Z_]|ed$|^(done|active|public|private)$`)
	usualSupplies = regexp.MustCompile(`^\.(user|auth|userId|currentUser|account)$`)
)

// Fields returns those that JSON can carry of a record or a class of plain data.
func Fields(t *plan.Type) []plan.Param {
	for _, option := range catalog.Alternatives(PlainData(t)) {
		if option.Kind == plan.Record {
			return option.Fields
		}
	}
	return nil
}

// withKey gives a user of whom the code reads nothing something to be known by.
func withKey(t *plan.Type) *plan.Type {
	if t != nil && t.Kind != plan.Any {
		return t
	}
	return &plan.Type{Kind: plan.Record, Fields: []plan.Param{{Name: "id", Type: &plan.Type{Kind: plan.Int}}}}
}

// asText returns the type of a field that travels as text: a number if the code makes it one.
func asText(field plan.Param, code string) *plan.Type {
	isNumber := regexp.MustCompile(`(Number|parseInt|parseFloat)\([^()]*(\([^()]*)?\b` + regexp.QuoteMeta(field.Name) + `\b`).MatchString(code)
	switch t := field.Type; {
	case isNumber, t.Kind == plan.Float:
		return &plan.Type{Kind: plan.Int}
	case t.Kind == plan.Any, t.Kind == plan.Record, t.Guessed && t.Kind == plan.Union:
		return &plan.Type{Kind: plan.String}
	}
	return field.Type
}

// deepestData ends a type that leads back to itself.
const deepestData = 3

// PlainData describes what JSON can carry of a type's values, or returns nil if that is nothing.
func PlainData(t *plan.Type) *plan.Type { return plainData(t, 0) }

func plainData(t *plan.Type, depth int) *plan.Type {
	if t == nil || t.Kind == plan.Any {
		return &plan.Type{Kind: plan.String, Guessed: true}
	}
	own := plan.Type{Kind: t.Kind, Range: t.Range, Samples: t.Samples, Closed: t.Closed, Formal: t.Formal, Value: t.Value, Guessed: t.Guessed}
	switch t.Kind {
	case plan.String, plan.Int, plan.Float, plan.Bool:
	case plan.Time:
		own = plan.Type{Kind: plan.String, Samples: []plan.Value{plan.Str("2024-03-15T10:30:00.000Z")}, Formal: true}
	case plan.Literal:
		if t.Value.Kind == plan.Null || t.Value.Kind == plan.Undefined {
			return nil
		}
	case plan.List:
		if own.Elem = plainData(t.Elem, depth+1); own.Elem == nil || depth > deepestData {
			return nil
		}
	case plan.Union:
		for _, option := range t.Options {
			if plain := plainData(option, depth); plain != nil {
				own.Options = append(own.Options, plain)
			}
		}
		if len(own.Options) <= 1 {
			return append(own.Options, nil)[0]
		}
	case plan.Instance:
		// A class of plain data is its fields.
		if at := slices.IndexFunc(t.Makers, func(c *plan.Callable) bool { return catalog.CallOf(c).Fills }); at >= 0 {
			return plainData(t.Makers[at].Params[1].Type, depth)
		}
		return nil
	case plan.Record, plan.Stub:
		own.Kind = plan.Record
		for _, field := range t.Fields {
			if depth < deepestData {
				field.Type = plainData(field.Type, depth+1)
			}
			if depth < deepestData && field.Type != nil {
				own.Fields = append(own.Fields, field)
			}
		}
	default:
		return nil
	}
	return &own
}

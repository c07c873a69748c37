package inputs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"

	"assay/internal/engine/limits"
	"assay/internal/engine/plan"
)

// Mock returns the plain replacement for a dependency.
func (s *Source) Mock(d *plan.Dependency) (plan.Field, bool) {
	v, ok := s.value(d.Type, place{name: d.Name})
	return plan.Field{Name: d.ID, Value: v}, ok
}

func (s *Source) fake(t *plan.Type, at place) (plan.Value, bool) {
	v := plan.Value{Kind: plan.Func, Name: t.Name, Type: t}
	// A type that leads back to itself ends in a fake with no reply.
	if t.Elem == nil && !at.wild || at.depth > limits.Depth {
		return v, true
	}
	for range 1 + boolInt(at.wild && s.chance(limits.SecondReplyChance)) {
		reply, ok := s.reply(t, at)
		if !ok {
			return v, t.Elem == nil || len(v.Items) > 0
		}
		v.Items = append(v.Items, reply)
	}
	return v, true
}

func (s *Source) fitFake(v plan.Value, t *plan.Type, trusted bool) (plan.Value, bool) {
	ok := v.Kind == plan.Func && (len(v.Items) > 0 || t.Elem == nil)
	v.Type, v.Name, v.Items = t, t.Name, slices.Clone(v.Items)
	for i := 0; ok && i < len(v.Items); i++ {
		switch reply := v.Items[i]; reply.Kind {
		case plan.Echo:
			ok = reply.Index() < len(t.Options) && echoes(t, reply.Index())
		case plan.Throw:
			var err plan.Value
			err, ok = s.fitOneOf(reply.Items[0], t.Throws, trusted)
			v.Items[i] = plan.Value{Kind: plan.Throw, Items: []plan.Value{err}, Type: t}
		default:
			v.Items[i], ok = s.fit(reply, t.Elem, trusted)
			ok = ok && t.Elem != nil
		}
	}
	return v, ok
}

// echoes reports whether a Func may return its i-th argument.
func echoes(t *plan.Type, i int) bool {
	param := t.Options[i]
	return param != nil && t.Elem != nil && (param == t.Elem || isLeaf(param) && param.Kind == t.Elem.Kind && param.Name == t.Elem.Name)
}

func (s *Source) reply(t *plan.Type, at place) (plan.Value, bool) {
	if at.wild && s.chance(limits.SpecialReplyChance) {
		if special := s.specialReplies(t, at); len(special) > 0 {
			return pick(s, special), true
		}
	}
	if t.Elem == nil {
		return plan.Value{}, false
	}
	// A fake adds no depth, so that what it returns is as full as an argument.
	// A guessed chain of calls is as long as the code's own, but a declared one may never end.
	at.depth = max(at.depth-1, 0) + limits.DeclaredFakeDepth*boolInt(isFake(t.Elem) && !t.Guessed)
	at.calls++
	if at.calls > limits.FakeChain {
		at.depth = limits.Depth + 1
	}
	return s.value(t.Elem, at)
}

func isFake(t *plan.Type) bool {
	return t != nil && (t.Kind == plan.Func || t.Kind == plan.Stub || t.Kind == plan.Union && slices.ContainsFunc(t.Options, isFake))
}

// specialReplies returns the ways for a fake to throw, or to return an argument.
func (s *Source) specialReplies(t *plan.Type, at place) []plan.Value {
	var replies []plan.Value
	for _, errorType := range t.Throws {
		if err, ok := s.value(errorType, place{name: "error", depth: at.depth + 1}); ok {
			replies = append(replies, plan.Value{Kind: plan.Throw, Items: []plan.Value{err}, Type: t})
		}
	}
	for i := range t.Options {
		if echoes(t, i) {
			replies = append(replies, plan.Value{Kind: plan.Echo, Text: strconv.Itoa(i)})
		}
	}
	return replies
}

var (
	// folderType marks the content of a Path that is a folder.
	folderType = &plan.Type{Kind: plan.Record}
	fileName   = regexp.MustCompile(`^[\w-]*\.[A-Za-z]\w{0,5}$`)
	folderName = regexp.MustCompile(`^\.?[A-Za-z][\w-]{1,20}$`)
	folderWord = regexp.MustCompile(`(?i)dir|folder|root|cwd|workspace|project|repo|base`)
)

func (s *Source) path(t *plan.Type, at place) plan.Value {
	if !at.wild {
		return s.pathVariants(t, at)[0]
	}
	v := pick(s, s.pathVariants(t, at))
	if len(v.Items) > 0 && v.Items[0].Kind == plan.Record && s.chance(limits.RandomFolderChance) {
		v.Items = []plan.Value{s.randomFolder(0)}
	} else if len(v.Items) > 0 && s.chance(limits.RandomNameChance) {
		v.Text = s.randomFileName()
	}
	return v
}

// WithOtherPaths returns a plan, and its variants that have something else at one of its paths, the plainest first.
func (s *Source) WithOtherPaths(p plan.Plan) []plan.Plan {
	plans := []plan.Plan{p}
	for _, slot := range s.Slots(p) {
		if slot.Value.Kind == plan.Path && slot.Value.Type != nil {
			plans = s.appendWith(plans, slot, s.pathVariants(slot.Value.Type, slot.place())...)
		}
	}
	slices.SortStableFunc(plans, func(a, b plan.Plan) int { return cmp.Compare(s.Cost(a), s.Cost(b)) })
	return plans
}

// pathVariants returns a file, a folder, each empty, and a missing path,
// starting with the one that the name suggests.
func (s *Source) pathVariants(t *plan.Type, at place) []plan.Value {
	entry := func(name string, content ...plan.Value) plan.Value {
		return plan.Value{Kind: plan.Path, Text: name, Name: t.Name, Items: content, Type: t}
	}
	files := []plan.Value{
		entry("notes.txt", file("hello world\n")), entry("notes.txt"), entry("notes.txt", file("")),
		entry("data.json", file(`{"name":"Ada"}`)), entry("data.json", file("[]")), entry("data.json", file("{}")),
	}
	tree := []plan.Field{{Name: "notes.txt", Value: file("hello world\n")}}
	for _, name := range s.fileNames() {
		if len(tree) < limits.FolderFiles {
			tree = append(tree, plan.Field{Name: name, Value: file(contentFor(name))})
		}
	}
	nested := append(slices.Clone(tree), plan.Field{Name: "src", Value: folder(tree[len(tree)-1])})
	folders := []plan.Value{entry("project", folder(tree...)), entry("project", folder()), entry("project"), entry("project", folder(nested...))}
	if folderWord.MatchString(at.name) {
		return slices.Concat(folders, files)
	}
	return slices.Concat(files, folders)
}

func file(text string) plan.Value { return plan.Value{Kind: plan.String, Text: text, Type: stringType} }

func folder(entries ...plan.Field) plan.Value {
	return plan.Value{Kind: plan.Record, Fields: entries, Type: folderType}
}

func contentFor(name string) string {
	if path.Ext(name) == ".json" {
		return "{}"
	}
	return "one\ntwo\n"
}

// fileNames returns the file names that the code's constants suggest.
func (s *Source) fileNames() []string {
	var names []string
	for _, v := range s.dict.strings {
		name := v.Text
		if len(name) > 1 && (name[0] == '*' || name[0] == '.' && len(name) <= limits.LongestExtension) {
			name = "main" + path.Ext(name)
		}
		if fileName.MatchString(name) && name != "notes.txt" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (s *Source) randomFileName() string {
	return pick(s, append(s.fileNames(), "notes.txt", "data.json"))
}

func (s *Source) randomFolder(depth int) plan.Value {
	var entries []plan.Field
	for range s.within(limits.FolderEntries) {
		name := s.randomFileName()
		entry := plan.Field{Name: name, Value: file(contentFor(name))}
		if depth < limits.FolderDepth && s.chance(limits.SubfolderChance) {
			entry = plan.Field{Name: "src", Value: s.randomFolder(depth + 1)}
			if token := s.token(); folderName.MatchString(token) {
				entry.Name = token
			}
		}
		if !slices.ContainsFunc(entries, func(f plan.Field) bool { return f.Name == entry.Name }) {
			entries = append(entries, entry)
		}
	}
	return folder(entries...)
}

// Unset returns the mock that leaves a variable of the environment unset, if a dependency is one.
func Unset(d *plan.Dependency) (plan.Field, bool) {
	options := d.Type.Options
	isVariable := d.Type.Kind == plan.Union && len(options) == 2 && options[0].Kind == plan.String
	if !isVariable || options[1].Kind != plan.Null && options[1].Kind != plan.Undefined {
		return plan.Field{}, false
	}
	return plan.Field{Name: d.ID, Value: plan.Value{Kind: options[1].Kind, Type: options[1]}}, true
}

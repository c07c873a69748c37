package manifest

import "slices"

// Value is what a JSON file or a JavaScript config is seen to hold. The zero
// Value is one that cannot be known without running the config.
type Value struct {
	Kind Kind
	// Key is its name in the table that holds it.
	Key string
	// Text is that of a Literal or a Pattern.
	Text string
	// Parts are those of a List or a Table, in the order written.
	Parts []Value
}

// Kind says what a Value is.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota
	// Literal is a string or a boolean.
	Literal
	// Pattern is a regular expression.
	Pattern
	// List is an array. It also stands for all that an expression may yield, such
	// as both arms of a condition, or the arguments of defineConfig.
	List
	Table
)

func literal(text string) Value { return Value{Kind: Literal, Text: text} }

func list(parts ...Value) Value { return Value{Kind: List, Parts: parts} }

// Items returns the known values in a list, however deep, or else the value itself.
func (v Value) Items() []Value {
	switch v.Kind {
	case Unknown:
		return nil
	case List:
		var items []Value
		for _, part := range v.Parts {
			items = append(items, part.Items()...)
		}
		return items
	}
	return []Value{v}
}

// Texts returns the literals among the Items.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		if item.Kind == Literal {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Members returns the parts of the tables among the Items.
func (v Value) Members() []Value {
	var members []Value
	for _, item := range v.Items() {
		members = append(members, item.Parts...)
	}
	return members
}

// Get lists the Members that have a key.
func (v Value) Get(key string) Value {
	return list(slices.DeleteFunc(v.Members(), func(member Value) bool { return member.Key != key })...)
}

// Find is Get at any depth.
func (v Value) Find(key string) Value {
	found := v.Get(key)
	for _, member := range v.Members() {
		found.Parts = append(found.Parts, member.Find(key).Parts...)
	}
	return found
}

// Settings returns the literals by dotted key.
func (v Value) Settings() Settings {
	settings := Settings{}
	v.addTo(settings, "")
	return settings
}

func (v Value) addTo(settings Settings, prefix string) {
	for _, member := range v.Members() {
		key := prefix + member.Key
		settings[key] = append(settings[key], member.Texts()...)
		member.addTo(settings, key+".")
	}
}

func (v Value) size() int {
	size := 1
	for _, part := range v.Parts {
		size += part.size()
	}
	return size
}

package behavior

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
	"assay/internal/engine/inputs"
)

var (
	persona     = regexp.MustCompile(`(?i)^\W*(you(?: are|'re) (?:an?|the) [^.\n]{0,60}\b(?:assistant|agent|expert|bot|model|ai|\w+(?:er|or|ist|yst|ant|ian))\b|act as (?:an?|the) |your (?:task|job|role) is to )`)
	promptPlace = regexp.MustCompile(`(?i)(^|[/._-])prompts?[/._-]|\.prompt$|(^|/)SKILL\.md$`)
	modelPlace  = regexp.MustCompile(`(?i)mental.?models?`)
	modelShape  = regexp.MustCompile(`(?ims)^#+ when to use.*^#+ (the )?(process|steps)`)
	// terminalPrompt matches the end of a question to a person at a terminal.
	terminalPrompt = regexp.MustCompile(`(?i)([>$:?] |[\[(]y(es)?/no?[\])]\W*)$`)
)

// classify says what a text is, or "" for an ordinary string. Length alone
// proves nothing: the text must instruct, and it, its name or its place must
// say that a model is the reader.
func classify(name, place, text string) Kind {
	size, words := len(strings.Fields(text)), inputs.Words(name)
	if size < 4 || size < 8 && !placeholder.MatchString(text) || !strings.Contains(text, "\n") && terminalPrompt.MatchString(text) {
		return ""
	}
	named := slices.Contains(words, "prompt") || slices.Contains(words, "prompts") ||
		slices.Contains(words, "system") && (slices.Contains(words, "message") || slices.Contains(words, "instructions"))
	placed := size >= 25 && promptPlace.MatchString(place)
	model := size >= 25 && (modelPlace.MatchString(place+" "+name) || modelShape.MatchString(text))
	if !named && !placed && !model && !persona.MatchString(text) {
		return ""
	}
	switch b := readBrief(text); {
	case model && len(b.steps)+len(b.rules) > 1:
		return Model
	case persona.MatchString(text) && (named || placed || len(b.rules)+len(b.bans)+len(b.conditions)+len(b.steps) > 0),
		(named || placed) && len(b.rules)+len(b.bans)+len(b.steps) > 0 && (size >= 12 || placeholder.MatchString(text)):
		return Prompt
	}
	return ""
}

// writtenPrompts returns the prompts that a file's constants hold and its functions build.
func writtenPrompts(file *sketch.File, place string) (found []*Capability) {
	add := func(d sketch.Decl, name string, text *sketch.Expr) *Capability {
		c := &Capability{Kind: classify(name, place, text.Text), Name: name, Symbol: d.Symbol(), line: d.Line, about: summary(d.Doc)}
		if c.Kind == "" || slices.ContainsFunc(found, func(other *Capability) bool { return other.text == text.Text }) {
			return nil
		}
		if d.Value.Is(sketch.Function) && returnsText(d.Value) {
			c.params, c.refusals, c.fillsOwn = signature(d.Value), refusals(d.Value), true
		}
		if words := inputs.Words(name); c.Kind == Model && strings.HasPrefix(strings.Join(words, "-"), stem(place)) {
			c.Name = stem(place) // FIVE_WHYS_CONTENT in five-whys.ts is known as five-whys.
		}
		c.setText(text)
		found = append(found, c)
		return c
	}
	// A text that another file holds is tested there.
	own := func(e *sketch.Expr) bool {
		return !e.Is(sketch.Name) && e.Resolve().Is(sketch.Text) && file.Holds(e.Resolve())
	}
	for _, d := range file.Decls {
		switch {
		case d.Local:
		case own(d.Value):
			add(d, d.Symbol(), d.Value.Resolve().Expanded())
		case d.Value.Is(sketch.Object) || d.Value.Is(sketch.Call):
			for _, field := range d.Value.Fields {
				if own(field.Value) && !strings.EqualFold(field.Key, "description") {
					if c := add(d, d.Symbol()+"."+field.Key, field.Value.Resolve().Expanded()); c != nil {
						c.about = cmp.Or(d.Value.Get("description").String(), field.Doc, c.about)
					}
				}
			}
		}
	}
	for _, d := range file.Decls {
		if d.Local || !d.Value.Is(sketch.Function) {
			continue
		}
		if text := longestText(d.Value, 0); text != nil && file.Holds(text) && (persona.MatchString(text.Text) || returnsText(d.Value)) {
			add(d, d.Symbol(), text)
		}
	}
	return found
}

// returnsText tells a function that builds a prompt from one that prints a question.
func returnsText(function *sketch.Expr) (returns bool) {
	function.Walk(func(e *sketch.Expr) bool {
		returns = returns || e.Is(sketch.Return) && e.Item(0).Is(sketch.Text)
		return !returns
	})
	return returns
}

var placeholder = regexp.MustCompile(`\{\{-?\s*\.?([\pL_][\w.]*)\s*(?:\|[^{}]*)?-?\}\}|\$?\{([\pL_][\w.]*)\}|\$([A-Z][A-Z_]{2,})\b|%\((\w+)\)s`)

var hasDefault = regexp.MustCompile(`(?i)^ *\((default|optional)`)

// setText gives a prompt its text, and a parameter for each placeholder in it.
func (c *Capability) setText(text *sketch.Expr) {
	c.text = text.Text
	declared := len(c.params) > 0
	prose := withoutCode(c.text)
	for _, match := range placeholder.FindAllStringSubmatch(c.text, -1) {
		name := match[1] + match[2] + match[3] + match[4]
		i := slices.IndexFunc(c.params, func(p schema.Param) bool {
			return strings.EqualFold(p.Name, name) || slices.Contains(strings.Split(name, "."), p.Name)
		})
		switch {
		case i >= 0:
			c.params[i].Marker = match[0]
		case declared, c.fillsOwn && (match[1] == "" || slices.Contains(text.Holes, name)), name == "end", name == "else":
		// Braces in a block of code are seldom placeholders, unless they are doubled or the language fills them.
		case match[1] != "" || slices.Contains(text.Holes, name) || len(text.Holes) == 0 && strings.Contains(prose, match[0]):
			_, after, _ := strings.Cut(c.text, match[0])
			c.params = append(c.params, schema.Param{Name: name, Marker: match[0], Optional: hasDefault.MatchString(after) || strings.Contains(match[0], "default")})
		}
	}
}

var (
	documentName = regexp.MustCompile(`(?i)\.(md|mdx|markdown|txt|prompt|j2|jinja2?|tmpl|hbs|mustache)$`)
	notPrompt    = regexp.MustCompile(`(?i)(^|/)(readme|changelog|license|contributing)[^/]*$|-behavioral\.md$`)
	frontMatter  = regexp.MustCompile(`(?s)^---\n(.*?\n)---\n`)
	frontAbout   = regexp.MustCompile(`(?m)^description:[ \t]*["']?(\pL.*?)["']?$`)
)

// IsDocument reports whether a file is of a type that prompts are written in.
func IsDocument(file string) bool {
	return documentName.MatchString(file) && !strings.HasSuffix(file, suffix)
}

// MayBePrompt reports whether a document's place under root marks it as a prompt.
func MayBePrompt(root, file string) bool {
	place, _ := filepath.Rel(root, file)
	place = filepath.ToSlash(place)
	return IsDocument(place) && !notPrompt.MatchString(place) && !strings.HasPrefix(place, "docs/") &&
		(promptPlace.MatchString(place) || modelPlace.MatchString(place))
}

func documentPrompt(place, text string, anything bool) []*Capability {
	text = strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(text, "\uFFFD"), "\uFEFF"), "\r\n", "\n")
	c := &Capability{Name: stem(place), line: 1}
	if front := frontMatter.FindString(text); front != "" {
		if text = text[len(front):]; frontAbout.MatchString(front) {
			c.about = frontAbout.FindStringSubmatch(front)[1]
		}
	}
	if !notPrompt.MatchString(place) {
		c.Kind = classify(path.Dir(place)+" "+c.Name, place, text)
	}
	if c.Kind == "" && (!anything || strings.TrimSpace(text) == "") {
		return nil
	}
	c.Kind, c.Symbol = cmp.Or(c.Kind, Prompt), c.Name
	c.setText(&sketch.Expr{Text: text})
	return []*Capability{c}
}

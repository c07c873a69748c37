// Package behavior finds the capabilities that only an agent or a person can
// judge, such as prompts and MCP tools, and writes tests for them in markdown.
// It works from syntax alone and runs nothing.
package behavior

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/behavior/adapters/mcp"
	"assay/internal/engine/behavior/schema"
	"assay/internal/engine/behavior/sketch"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// Kind says what a capability is, in the words that its tests use.
type Kind string

// The kinds of capability.
const (
	Tool     Kind = mcp.Tool
	Prompt   Kind = mcp.Prompt
	Model    Kind = "mental model"
	Function Kind = "function"
)

// Capability is something to write behavioural tests for.
type Capability struct {
	Kind Kind
	// Name is what its users call it, and Symbol the declaration that holds it.
	Name, Symbol string
	// Calls are what running it has shown. Find leaves them to the caller.
	Calls []Call

	line   int
	about  string
	params []schema.Param
	text   string
	// fillsOwn says that a function builds the text, so that only its parameters are the caller's to give.
	fillsOwn bool
	refusals []refusal
	// replies are the texts that its handler returns, with their holes.
	replies []string
	// hints are the MCP annotations that are true of it.
	hints []string
}

// Call is an observed call and its outcome, such as "returns 3", as source text.
type Call struct {
	Text, Outcome string
	Failed        bool
}

// Is reports whether symbol names the capability, or the class around it.
func (c *Capability) Is(symbol string) bool {
	return symbol == c.Name || symbol == c.Symbol || strings.HasPrefix(c.Symbol, symbol+".")
}

// Finder finds capabilities. It is not safe for concurrent use.
type Finder struct {
	program *sketch.Program
	read    func(path string) ([]byte, error)
}

// NewFinder returns a Finder that gets the text of files from read. Those that are unsaved need not be on disk.
func NewFinder(ctx context.Context, read func(path string) ([]byte, error), unsaved ...string) Finder {
	return Finder{sketch.NewProgram(ctx, read, unsaved...), read}
}

// clue spares the parsing of files that cannot hold a capability.
var clue = regexp.MustCompile(`(?i)prompt|tool|input_?schema|instruction|mental.?model|when to use|you are|you're|your (task|job|role)|act as|system`)

// Find returns the tools, prompts and mental models of a source or text file
// under root. With anything set, any text file counts as a prompt.
func (f Finder) Find(root, path string, anything bool) (_ []*Capability, err error) {
	defer fault.Catch(&err)
	if project.LanguageOf(path) == "" && !IsDocument(path) {
		return nil, nil
	}
	data, err := f.read(path)
	if err != nil {
		return nil, err
	}
	place, _ := filepath.Rel(root, path)
	place = filepath.ToSlash(place)
	if project.LanguageOf(path) == "" {
		return documentPrompt(place, string(data), anything), nil
	}
	if !clue.MatchString(place) && !clue.Match(data) {
		return nil, nil
	}
	file, err := f.program.Open(path)
	if err != nil {
		return nil, err
	}
	found := registered(file)
	for _, c := range writtenPrompts(file, place) {
		// The text of a registered prompt is tested under the name that clients use.
		if !slices.ContainsFunc(found, func(other *Capability) bool { return other.text == c.text }) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b *Capability) int { return cmp.Compare(a.line, b.line) })
	return found, nil
}

// Declared returns a function or a string of a source file as a capability, or nil.
func (f Finder) Declared(path, symbol string) *Capability {
	file, err := f.program.Open(path)
	if err != nil {
		return nil
	}
	for _, d := range file.Decls {
		c := &Capability{Kind: Function, Name: symbol, Symbol: symbol, line: d.Line, about: summary(d.Doc)}
		switch value := d.Value.Resolve(); {
		case d.Local || d.Symbol() != symbol:
		case value.Is(sketch.Function):
			c.params, c.refusals = signature(value), refusals(value)
			return c
		case value.Is(sketch.Text):
			c.Kind = Prompt
			c.setText(value.Expanded())
			return c
		}
	}
	return nil
}

// merge fills in what another sighting of the same capability knows.
func (c *Capability) merge(other *Capability) {
	c.about, c.text = cmp.Or(c.about, other.about), cmp.Or(c.text, other.text)
	if len(c.params) == 0 {
		c.params = other.params
	}
	c.refusals, c.replies = append(c.refusals, other.refusals...), append(c.replies, other.replies...)
}

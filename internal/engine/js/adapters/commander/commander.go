// Package commander adapts the library of that name for command lines.
package commander

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/catalog"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: find}

const helper = `/** Runs a command line, and returns its exit code and all that it printed. */
async function run(program«: #(Command)», args«: string[]») {
  let output = "";
  const print = (...words«: unknown[]») => {
    output += ` + "`${words.join(\" \").trimEnd()}\\n`" + `;
  };
  const quit = (exitCode«: unknown») => {
    throw Object.assign(new Error("exit"), { exitCode });
  };
  const capture = (command«: #(Command)») => {
    command.exitOverride().configureOutput({ writeOut: print, writeErr: print });
    command.commands.forEach(capture);
  };
  const { log, error } = console;
  const { exit, exitCode } = process;
  capture(program);
  Object.assign(console, { log: print, error: print });
  Object.assign(process, { exit: quit });
  try {
    await program.parseAsync(args, { from: "user" });
    return { exitCode: process.exitCode ?? 0, output };
  } catch (thrown) {
    if (!Object.hasOwn(Object(thrown), "exitCode")) throw thrown;
    return { exitCode: Object(thrown).exitCode ?? 0, output };
  } finally {
    Object.assign(console, { log, error });
    Object.assign(process, { exit, exitCode });
  }
}`

func find(site *doors.Site, targets []doors.Target) []doors.Target {
	if !doors.Imports(site.File, "commander") {
		return targets
	}
	for n := range site.File.Root.All() {
		if _, method, arguments := source.MethodCall(n); method == "action" && len(arguments) == 1 {
			if action := site.Program.Follow(source.Decl{File: site.File, Node: arguments[0]}); action.File == site.File && syntax.IsFunction(action.Node) {
				targets = add(site, n, action, targets)
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b doors.Target) int { return a.Position - b.Position })
	return targets
}

// command is what a chain of calls declares.
type command struct {
	words  []string
	params []plan.Param
	flags  map[string]string
	// root is the expression at which the chain begins.
	root *syntax.Node
}

var (
	operand = regexp.MustCompile(`([<\[])([\w-]+)(\.\.\.)?[>\]]`)
	flag    = regexp.MustCompile(`--([\w-]+)`)
)

func (c *command) read(call *syntax.Node, action string) {
	receiver, method, arguments := source.MethodCall(call)
	if receiver == nil {
		c.root = call
		return
	}
	c.read(receiver, action)
	if len(arguments) == 0 || !arguments[0].Is("string") {
		return
	}
	text := source.Key(arguments[0])
	kind := func(name string) *plan.Type {
		isParsed := len(arguments) > 2 && numeric.MatchString(arguments[2].Text())
		if isParsed || regexp.MustCompile(`(Number|parseInt|parseFloat)\([\w.]*\b`+regexp.QuoteMeta(name)+`\b`).MatchString(action) {
			return &plan.Type{Kind: plan.Int}
		}
		return &plan.Type{Kind: plan.String}
	}
	switch method {
	case "command":
		c.words, c.params, c.flags = append(c.words, strings.Fields(text)[0]), nil, map[string]string{}
		fallthrough
	case "argument", "arguments":
		for _, found := range operand.FindAllStringSubmatch(text, -1) {
			c.params = append(c.params, plan.Param{Name: found[2], Type: kind(found[2]), Optional: found[1] == "["})
		}
	case "option", "requiredOption":
		if long := flag.FindStringSubmatch(text); long != nil {
			param := plan.Param{Name: long[1], Type: &plan.Type{Kind: plan.Bool}, Optional: method == "option"}
			if operand.MatchString(text) {
				param.Type = kind(long[1])
				if last := arguments[len(arguments)-1]; len(arguments) > 2 && last.Is("string", "number") {
					param.Default = &plan.Value{Kind: param.Type.Kind, Text: source.Key(last)}
				}
			}
			c.params, c.flags[param.Name] = append(c.params, param), long[0]
		}
	}
}

var numeric = regexp.MustCompile(`^\d|Number|parseInt|parseFloat`)

func add(site *doors.Site, call *syntax.Node, action source.Decl, targets []doors.Target) []doors.Target {
	c := command{flags: map[string]string{}}
	c.read(call, action.Node.Text())
	address := strings.Join(c.words, " ")
	t := doors.Target{Symbol: cmp.Or(address, c.root.Text()), Body: action, Position: action.Node.Start}
	script := &catalog.Script{Address: address, Flags: c.flags, Helper: helper, HelperName: "run"}
	entry := &catalog.Entry{Kind: plan.Command, Script: script, Uses: map[string]catalog.Binding{"Command": doors.Export("commander", "Command")}}
	owner := source.Enclosing(call, syntax.IsFunction)
	at := slices.IndexFunc(targets, func(other doors.Target) bool {
		return owner != nil && other.Body.Node == owner && len(other.Callable.Params) == 0
	})
	export := catalog.Exported(site.File, c.root.Text())
	switch {
	case at >= 0:
		entry.Uses["program"], script.App = catalog.CallOf(targets[at].Callable).Binding, "await run(#(program)(), $arguments)"
		targets[at].IsReplaced = true
	case owner == nil && export != nil:
		entry.Uses["program"], script.App = *export, "await run(#(program), $arguments)"
	default:
		t.Callable = &plan.Callable{ID: t.Symbol, Name: t.Symbol, Form: plan.Function}
		t.Skip = "the file exports neither its program nor a function without parameters that makes it, so no test can run the command"
		return append(targets, t)
	}
	door := &plan.Callable{
		ID: "command " + t.Symbol, Name: t.Symbol, Form: plan.Function, Params: c.params, Detail: catalog.Call{Entry: entry},
		Door: &plan.Door{Kind: plan.Command, Address: address},
	}
	if named := slices.IndexFunc(targets, func(other doors.Target) bool { return other.Body.Node == action.Node }); named >= 0 {
		site.Open(&targets[named], door)
		return targets
	}
	site.Open(&t, door)
	return append(targets, t)
}

package model

import (
	"fmt"
	"go/types"

	"assay/internal/engine/golang/adapters/cobra"
	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/entry"
	"assay/internal/engine/golang/types/load"
	"assay/internal/engine/plan"
)

// findCommands gives a door to each function that makes a command. Its Call's template makes that, from the parameters before the line's.
func (m *Model) findCommands() {
	for _, target := range m.Targets {
		function := m.Functions[target]
		if target.Doors != nil || m.facts.bodies[function] == nil {
			continue
		}
		line := cobra.Read(m.Program.Main, function, m.facts.bodies[function].Body)
		if line == nil {
			continue
		}
		call := &Call{function: function, Command: line}
		c := &plan.Callable{ID: "command " + load.Symbol(function), Name: function.Name(), Form: plan.Function, Detail: call, Door: &plan.Door{Kind: plan.Command, Address: line.Name}}
		if target.Skip = m.setUpHandler(c, &Route{Route: entry.Route{Function: function}}); target.Skip != "" {
			target.Callable = unusable(function)
			continue
		}
		for _, param := range c.Params {
			c.Door.Given = append(c.Door.Given, param.Name)
		}
		c.Params, call.Params = append(c.Params, line.Params...), append(call.Params, make([]types.Type, len(line.Params))...)
		m.openDoor(target, c)
	}
}

// CommandStatements returns those that ready a command and give it its words, and the call that runs it.
func CommandStatements(command, buffer string, words code.Text) (lines []code.Text, run code.Text) {
	fill := func(template string) code.Text {
		return code.Fill(code.Template(template), []code.Text{code.Raw(command), code.Raw(buffer), words}, code.Text{})
	}
	lines = []code.Text{code.Cat("var ", buffer, " ", code.Qualify("strings", "Builder"))}
	for _, template := range cobra.Prepare {
		lines = append(lines, fill(template))
	}
	return lines, fill(cobra.Run)
}

// registeredCommand is registeredRoute for a command.
func registeredCommand(call *Call, args []code.Text, prefix string) (params []code.Text, body code.Text) {
	words := code.Format("%s(%s, %s)", code.Qualify(prefix+"/wire", "Words"), fmt.Sprintf("%#v", call.Command.Flags), code.Join(args[len(args)-len(call.Command.Flags):], ", "))
	lines, run := CommandStatements("cmd_", "out_", words)
	return registeredParams(call, args, len(args), prefix), code.Format("cmd_ := %s; %s; err_ := %s; r0_ := %s{Err: err_, Output: out_.String()}",
		code.Fill(call.Template, args, code.Text{}), code.Join(lines, "; "), run, code.Qualify(prefix+"/harness", "Exit"))
}

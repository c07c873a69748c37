package project

import (
	"slices"

	"assay/internal/workspace/manifest"
)

// configuredCommands returns the calls that test.command makes.
func (p *Project) configuredCommands(scripts map[string]string) []manifest.Command {
	commands := manifest.Commands(p.Root, p.Config.Test.Command, scripts)
	for i := range commands {
		commands[i].Configured = true
	}
	return commands
}

// ownCalls returns those of some commands that call the project's framework.
func (p *Project) ownCalls(commands []manifest.Command) []manifest.Command {
	return slices.DeleteFunc(slices.Clone(commands), func(c manifest.Command) bool { return Framework(c.Framework) != p.Framework })
}

// setCommands takes the first list that calls the project's framework, or else a bare call.
func (p *Project) setCommands(lists ...[]manifest.Command) {
	for _, commands := range lists {
		p.Commands = p.ownCalls(commands)
		if len(p.Commands) > 0 {
			return
		}
	}
	p.Commands = []manifest.Command{{Framework: string(p.Framework)}}
}

// SuiteCommand returns test.command from assay.toml, or "" if there is none for
// this project. One that plainly runs another language's tests is passed over,
// and one that cannot be seen into serves only the project beside its file.
func (p *Project) SuiteCommand() string {
	calls := p.configuredCommands(nil)
	own := slices.ContainsFunc(calls, func(c manifest.Command) bool { return Framework(c.Framework).Language() == p.Language })
	if own || p.Commands[0].Configured || len(calls) == 0 && p.Config.Dir == p.Root {
		return p.Config.Test.Command
	}
	return ""
}

// Package adapters holds all that the generator knows of JavaScript's test
// frameworks and libraries. The contract of the first is in package framework.
package adapters

import (
	"assay/internal/engine/js/adapters/bun"
	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/js/adapters/jest"
	"assay/internal/engine/js/adapters/mocha"
	"assay/internal/engine/js/adapters/nodetest"
	"assay/internal/engine/js/adapters/vitest"
	"assay/internal/engine/js/types/source"
	"assay/internal/workspace/project"
)

// For returns the adapter that writes a project's tests of one source file to testPath.
func For(p *project.Project, file *source.File, testPath string) framework.Adapter {
	command := p.Command(testPath)
	switch p.Framework {
	case project.Vitest:
		return vitest.New(p, command, file)
	case project.Jest:
		return jest.New(p, command, file)
	case project.Bun:
		return bun.New(p, command)
	case project.Mocha:
		return mocha.New(p, command, file)
	}
	return nodetest.New(p, command, file)
}

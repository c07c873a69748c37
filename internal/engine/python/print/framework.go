package printer

import (
	"assay/internal/engine/python/adapters"
	"assay/internal/engine/python/adapters/adapter"
)

// framework spells all that a test asks of its runner.
var framework = adapters.Framework

// offered returns the expression for a member of the framework's module.
func (im *importer) offered(member string) string { return im.module(framework.Module) + "." + member }

// use returns the expression for a member of a fixture, which the test then asks for.
func (w *writer) use(m adapter.Member) string { return w.need(m.Fixture) + "." + m.Path }

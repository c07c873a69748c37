// Package orm adapts the repositories of TypeORM, the models of Mongoose and the client of Prisma, where a class is handed one.
// Each is a fake, which the project's compiler gives its types, as far as those say how it is used.
package orm

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/doors"
	"assay/internal/engine/js/types/source"
	"assay/internal/engine/plan"
)

// Adapter is the adapter.
var Adapter = doors.Adapter{Find: find}

var storeType = regexp.MustCompile(`^((Mongo|Tree)?Repository<|Model<|Prisma(Client|Service)$)`)

func find(site *doors.Site, targets []doors.Target) []doors.Target {
	for i := range targets {
		t := &targets[i]
		if t.Doors != nil || t.Callable.Form != plan.Method || len(t.Callable.Receiver.Makers) == 0 || source.Enclosing(t.Body.Node, syntax.IsClass) == nil {
			continue
		}
		usesStore := func(p source.Parameter) bool {
			return storeType.MatchString(p.Type.Text()) && strings.Contains(t.Body.Node.Text(), "this."+p.Pattern.Text())
		}
		if slices.ContainsFunc(source.Parameters(site.Types.Bodies[t.Callable.Receiver.Makers[0].ID].Node), usesStore) {
			t.Callable.Door, t.Callable.Receiver = &plan.Door{Kind: plan.Query}, receiverFor(site, *t)
			site.Open(t, t.Callable)
		}
	}
	return targets
}

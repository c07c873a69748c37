package behavior

import (
	"cmp"
	"regexp"
	"slices"

	"assay/internal/engine/behavior/adapters"
	"assay/internal/engine/behavior/adapters/mcp"
	"assay/internal/engine/behavior/sketch"
)

var protocolName = regexp.MustCompile(`^[\pL\d_][\pL\d_./:-]*$`)

// registered returns the tools and prompts that a file defines for a protocol.
func registered(file *sketch.File) []*Capability {
	var found []*Capability
	file.Root.Walk(func(e *sketch.Expr) bool {
		c := defined(e)
		if c == nil || !protocolName.MatchString(c.Name) {
			return true
		}
		c.line, c.Symbol = e.Line, cmp.Or(c.Symbol, file.At(e.Line).Symbol(), c.Name)
		if i := slices.IndexFunc(found, func(other *Capability) bool { return other.Name == c.Name && other.Kind == c.Kind }); i >= 0 {
			found[i].merge(c)
		} else {
			found = append(found, c)
		}
		return true
	})
	return found
}

// defined returns the capability that an expression defines, with what its handler shows, or nil.
func defined(e *sketch.Expr) *Capability {
	d := mcp.Read(adapters.Schemas, e)
	if d == nil {
		return nil
	}
	c := &Capability{Kind: Kind(d.Kind), Name: d.Name, about: d.About, params: d.Params, hints: d.Hints}
	handler := d.Handler
	if handler == nil {
		return c
	}
	c.Symbol, c.about, c.refusals = handler.Text, cmp.Or(c.about, summary(handler.Doc)), refusals(handler)
	if d.FromSignature {
		c.Name, c.params = cmp.Or(c.Name, handler.Text), signature(handler)
	}
	if c.Kind == Tool {
		c.replies = replies(handler)
	} else if text := longestText(handler, 2); text != nil {
		c.fillsOwn = true
		c.setText(text)
	}
	return c
}

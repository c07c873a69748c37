package printer

import (
	"maps"
	"slices"

	"assay/internal/engine/js/print/layout"
)

// settingVariables returns the statement that sets what the source needs in order to load.
func (f *file) settingVariables() layout.Doc {
	var members []layout.Doc
	for _, name := range slices.Sorted(maps.Keys(f.Catalog.Variables)) {
		members = append(members, f.Property(name, layout.Text(f.Quoted(f.Catalog.Variables[name]))))
	}
	return f.Statement(layout.Invoke("Object.assign", layout.Text("process.env"), layout.Object(members...)))
}

// setVariablesFirst arranges for those to be set before any module loads. It returns
// the statements that go ahead of the imports.
func (f *file) setVariablesFirst() (opening []layout.Doc) {
	if len(f.Catalog.Variables) == 0 {
		return nil
	}
	setting, traits := f.settingVariables(), f.traits()
	switch {
	case traits.Hoister[0] != "":
		hoist := layout.Text(f.API(traits.Hoister[0]) + "." + traits.Hoister[1])
		f.preamble = slices.Insert(f.preamble, 0, f.Statement(layout.Call(hoist, layout.Arrow("()", layout.Block(setting)))))
	case f.setUp == nil && (!f.esm || traits.KeepsOrder):
		return []layout.Doc{setting}
	default:
		f.preamble = slices.Insert(f.preamble, 0, setting, layout.Lines(f.takeLateLoads()...))
	}
	return nil
}

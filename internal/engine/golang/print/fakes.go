package printer

import (
	"go/types"
	"slices"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// callLog is a variable that records the calls of a fake: a count, a list of
// its one argument that matters, or a list of lists.
type callLog struct {
	variable
	// served says that a real server makes the calls.
	served bool
	// kept holds the indexes of the recorded parameters, and types their types.
	kept  []int
	types []types.Type
}

func (w *writer) stub(v plan.Value) code.Text {
	fake := w.model.Fake(v.Name)
	var fields []code.Text
	for _, f := range v.Fields {
		at := slices.IndexFunc(fake.Methods, func(m *types.Func) bool { return m.Name() == f.Name })
		if f.Value.Kind == plan.Omit || suite.PlaysNoPart(w.c, f.Value) {
			continue
		}
		w.faked[[2]string{fake.Support, f.Name}] = true
		fields = append(fields, code.Entry(fake.Fields[f.Name], w.fake(f.Value, fake.Methods[at].Signature(), suite.Lower(f.Name))))
	}
	return composite(code.Support(fake.Support), fields)
}

// fake writes a function literal that gives the planned replies.
func (w *writer) fake(v plan.Value, signature *types.Signature, name string) code.Text {
	var log callLog
	if suite.CallsTo(w.c, v.Text) != nil {
		log = w.declareLog(v.Text, signature, name)
	}
	counter := ""
	if len(v.Items) > 1 && signature.Results().Len() > 0 {
		counter = w.name(name + "Count")
		w.line("%s := 0", counter)
	}
	params := w.model.Params(signature, w.locals.Has)
	used := slices.Repeat([]string{"_"}, len(params.Names))
	var lines, kept []code.Text
	for _, i := range log.kept {
		used[i], kept = params.Names[i], append(kept, code.Raw(params.Names[i]))
	}
	switch {
	case log.text.IsEmpty():
	case len(kept) == 0:
		lines = append(lines, code.Cat(log.text, "++"))
	case len(kept) == 1:
		lines = append(lines, code.Format("%s = append(%[1]s, %s)", log.text, kept[0]))
	default:
		lines = append(lines, code.Format("%s = append(%[1]s, %s)", log.text, composite(code.Cat("[]", code.Type(w.model.Any())), kept)))
	}
	replies := v.Items
	if len(replies) == 0 {
		replies = []plan.Value{{Kind: plan.Omit}}
	}
	if counter != "" {
		lines = append(lines, code.Raw(counter+"++"))
	}
	for n, reply := range replies {
		if signature.Results().Len() == 0 {
			break
		}
		echoed := ""
		if reply.Kind == plan.Echo {
			echoed = params.Names[reply.Index()]
			used[reply.Index()] = echoed
		}
		statement := w.reply(reply, signature.Results(), name, echoed)
		if n < len(replies)-1 {
			statement = code.Format("if %s == %d %s", counter, n+1, block(statement))
		}
		lines = append(lines, statement)
	}
	if !slices.ContainsFunc(used, func(name string) bool { return name != "_" }) {
		used = nil
	}
	body := block(lines...)
	if text := code.Join(lines, "\n"); text.Lines() == 1 {
		body = code.Cat("{ ", text, " }")
	}
	return code.Cat("func", params.Signature(used), " ", body).As(code.Function)
}

func block(statements ...code.Text) code.Text {
	return code.Cat("{", code.Break("", ""), code.Join(statements, code.Break("", "; ")), code.Break("", ""), "}")
}

func (w *writer) reply(reply plan.Value, results *types.Tuple, name, echoed string) code.Text {
	values := slices.Repeat([]plan.Value{{Kind: plan.Omit}}, results.Len())
	switch reply.Kind {
	case plan.Throw:
		values[len(values)-1] = reply.Items[0]
	case plan.Tuple:
		copy(values, reply.Items)
	default:
		values[0] = reply
	}
	texts := make([]code.Text, len(values))
	for i, v := range values {
		switch t := results.At(i).Type(); {
		case v.Kind == plan.Echo:
			texts[i] = code.Raw(echoed)
		case model.IsError(t):
			texts[i] = w.value(v, t, name+"Err", bare)
		case results.At(i).Name() != "":
			texts[i] = w.value(v, t, results.At(i).Name(), bare)
		default:
			texts[i] = w.value(v, t, name+"Result", bare)
		}
	}
	return code.Cat("return ", code.Join(texts, ", "))
}

func (w *writer) declareLog(label string, signature *types.Signature, name string) callLog {
	log := callLog{variable: w.variable(name+"Calls", types.Typ[types.Int])}
	for i, param := range slices.Collect(signature.Params().Variables()) {
		switch u := param.Type().Underlying().(type) {
		case *types.Signature, *types.Chan:
			continue
		case *types.Interface:
			if !u.Empty() {
				continue
			}
		}
		if !w.model.IsHandle(param.Type()) {
			log.kept, log.types = append(log.kept, i), append(log.types, param.Type())
		}
	}
	if len(log.kept) == 1 {
		log.t = types.NewSlice(log.types[0])
	} else if len(log.kept) > 1 {
		log.t = types.NewSlice(types.NewSlice(w.model.Any()))
	}
	w.line("var %s %s", log.text, code.Type(log.t))
	w.logs[label] = log
	return log
}

func (w *writer) called(c plan.Check) {
	log, declared := w.logs[c.Name]
	if !declared {
		return
	}
	want := plan.Integer(int64(len(c.Calls)))
	if len(log.kept) > 0 {
		var rows [][]plan.Value
		for _, call := range c.Calls {
			if log.served {
				call.Args = asReceived(call.Args)
			}
			var row []plan.Value
			for _, i := range log.kept {
				row = append(row, call.Args[i])
			}
			rows = append(rows, row)
		}
		want = w.collected(rows, log.types)
	}
	w.compare(log.text, log.label, log.t, want, "want"+suite.Upper(log.text.Full()))
}

// collected returns the value of a slice to which a test appended each row: its
// one value, or a list of its values in interfaces.
func (w *writer) collected(rows [][]plan.Value, columns []types.Type) plan.Value {
	if len(rows) == 0 {
		return plan.Value{Kind: plan.Null}
	}
	list := plan.Value{Kind: plan.List}
	for _, row := range rows {
		if len(columns) == 1 {
			list.Items = append(list.Items, row[0])
			continue
		}
		row = slices.Clone(row)
		for i, t := range columns {
			if k := row[i].Kind; !types.IsInterface(t) && k != plan.Opaque && k != plan.Ref && (k != plan.Time || !model.Is(t, "time.Time")) {
				row[i].Name = w.model.Name(t)
			}
		}
		list.Items = append(list.Items, plan.Value{Kind: plan.List, Items: row})
	}
	return list
}

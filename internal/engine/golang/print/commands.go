package printer

import (
	"go/types"

	"assay/internal/engine/golang/print/code"
	"assay/internal/engine/golang/types/model"
	"assay/internal/engine/golang/worker/wire"
	"assay/internal/engine/plan"
	"assay/internal/engine/suite"
)

// command writes the statements that ready a command. It returns the call that runs it, and the variable of its output.
func (w *writer) command(callable *plan.Callable, step plan.Step) (run code.Text, out string) {
	call := model.CallOf(callable)
	given := len(step.Args) - len(call.Command.Flags)
	made, words := code.Fill(call.Template, w.setUpArguments(callable, step, given), code.Text{}), plan.Value{Kind: plan.List}
	for _, word := range wire.Words(call.Command.Flags, step.Args[given:]...) {
		words.Items = append(words.Items, plan.Str(word))
	}
	command, out := w.name("cmd"), w.name("out")
	w.line("%s := %s", command, made)
	lines, run := model.CommandStatements(command, out, w.value(words, types.NewSlice(textType), "args", typed))
	for _, line := range lines {
		w.line("%s", line)
	}
	return run, out
}

// exit runs a command, and asserts its error or else its output.
func (w *writer) exit(run code.Text, out string) {
	printed, prints := suite.Wanted(w.c, plan.Prints, w.c.Plan.Focus)
	stdout := w.name("stdout")
	if prints {
		w.line("%s := %s(%s)", stdout, code.Support("captureStdout"), w.t)
	}
	w.gap()
	parts := map[string]plan.Value{}
	for _, c := range w.checks(plan.Answers) {
		parts[c.Name] = c.Want
	}
	if body := parts[plan.BodyPart]; parts[plan.ExitPart].Text != "0" {
		w.result(run, w.shown(run), errorType, plan.Value{Kind: plan.Error, Text: body.Text}, "wantErr")
	} else if w.mustSucceed(run); body.Kind == plan.String {
		w.result(code.Raw(out+".String()"), w.words("output"), textType, body, "wantOutput")
	}
	if prints {
		w.result(code.Raw(stdout+"()"), w.words("standard output"), textType, printed, "wantStdout")
	}
}

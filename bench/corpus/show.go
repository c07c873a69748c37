package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// show lists where a suite falls short, each remark beside its line of source.
func (s suite) show(w io.Writer, r record) {
	if r.Generation == nil {
		return
	}
	fmt.Fprintf(w, "== %s, in %s: %s\n", s.id(), s.root(), strings.Join(r.Generation.TestFiles, " "))
	text, _ := os.ReadFile(s.path(s.File)) // Without it, the remarks stand alone.
	source := strings.Split(string(text), "\n")
	section := func(title string, remarks []remark) {
		if len(remarks) > 0 {
			fmt.Fprintf(w, "-- %s\n", title)
		}
		for _, each := range remarks {
			fmt.Fprintf(w, "%5d %s", each.Line, clip(each.Text, 240))
			if each.Line >= 1 && each.Line <= len(source) {
				fmt.Fprintf(w, "   | %s", clip(source[each.Line-1], 100))
			}
			fmt.Fprintln(w)
		}
	}
	if r.Generation.Problem != "" {
		fmt.Fprintln(w, r.Generation.Problem)
	}
	section("assay's own notes", r.Generation.Notes)
	if r.Coverage != nil {
		section("missed", r.Coverage.Missed)
	}
	if r.Mutation != nil {
		section("live mutants", r.Mutation.Alive)
	}
	if r.Stability != nil && len(r.Stability.Failures) > 0 {
		fmt.Fprintf(w, "-- the first of %d unstable runs\n%s\n", len(r.Stability.Failures), r.Stability.Failures[0])
	}
	fmt.Fprintln(w)
}

// clip makes text one line of at most limit characters.
func clip(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"assay/codeactions"
)

const barWidth = 20

// progressDisplay keeps one line up to date on a terminal. Elsewhere it prints a line for each step, or nothing.
type progressDisplay struct {
	out *os.File
	// width is 0 if out is no terminal.
	width int
	// printed holds the steps that have had their line. It is nil if none gets one.
	printed map[string]bool
}

// newProgressDisplay shows progress in a pipe too, if the user cannot tell how much work was asked for.
func newProgressDisplay(out *os.File, inPipe bool) progressDisplay {
	width, _, err := term.GetSize(int(out.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		width = 0
	}
	d := progressDisplay{out: out, width: width}
	if inPipe {
		d.printed = map[string]bool{}
	}
	return d
}

func (d progressDisplay) show(p codeactions.Progress) {
	if d.width > 0 {
		d.redraw(p)
		return
	}
	step := printable(p.File + ": " + p.Message)
	if d.printed != nil && !d.printed[step] {
		d.printed[step] = true
		_, _ = fmt.Fprintf(d.out, "assay: %3.0f%% %s\n", 100*p.Fraction, step)
	}
}

func (d progressDisplay) redraw(p codeactions.Progress) {
	filled := int(p.Fraction * barWidth)
	line := []rune(printable(fmt.Sprintf("[%-*s] %3.0f%% %s: %s", barWidth, strings.Repeat("#", filled), 100*p.Fraction, p.File, p.Message)))
	_, _ = fmt.Fprint(d.out, "\r\x1b[K"+string(line[:min(len(line), d.width-1)]))
}

func (d progressDisplay) clear() {
	if d.width > 0 {
		_, _ = fmt.Fprint(d.out, "\r\x1b[K")
	}
}

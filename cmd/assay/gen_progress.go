package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"assay/codeactions"
)

const barWidth = 20

// progressDisplay keeps one line up to date on a terminal, and is silent elsewhere.
type progressDisplay struct {
	out *os.File
	// width is 0 if out is no terminal.
	width int
}

func newProgressDisplay(out *os.File) progressDisplay {
	width, _, err := term.GetSize(int(out.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		width = 0
	}
	return progressDisplay{out, width}
}

func (d progressDisplay) show(p codeactions.Progress) {
	if d.width == 0 {
		return
	}
	filled := int(p.Fraction * barWidth)
	line := []rune(printable(fmt.Sprintf("[%-*s] %3.0f%% %s: %s", barWidth, strings.Repeat("#", filled), 100*p.Fraction, p.File, p.Message)))
	_, _ = fmt.Fprint(d.out, "\r\x1b[K"+string(line[:min(len(line), d.width-1)]))
}

func (d progressDisplay) clear() {
	if d.width > 0 {
		_, _ = fmt.Fprint(d.out, "\r\x1b[K")
	}
}

package syntax

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// IsComponent reports whether a file is a Vue or Svelte component, whose code is
// in script blocks among its markup.
func IsComponent(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".vue" || extension == ".svelte"
}

// block matches a comment, a style sheet or a script, whose code is its group.
// An attribute may hold a >, as in generic="T extends Map<string, number>".
var block = regexp.MustCompile(`(?s)<!--.*?-->|<style[\s>].*?</style\s*>|<script(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>`)

// Code returns the text to Parse for a file. For a component that is its
// scripts, with the rest blanked so that lines and offsets hold.
func Code(path string, text []byte) []byte {
	if !IsComponent(path) {
		return text
	}
	code := bytes.Clone(text)
	fill(code, ' ')
	for _, match := range block.FindAllSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			copy(code[start:], text[start:end])
		}
	}
	return code
}

// Markup returns a component's template: all but its scripts, styles and comments.
func Markup(text []byte) []byte { return block.ReplaceAll(text, []byte(" ")) }

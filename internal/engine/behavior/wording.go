package behavior

import (
	"regexp"
	"strings"
	"unicode"

	"assay/internal/engine/behavior/schema"
)

// maxQuote is the most characters of the project's own text in one quotation.
const maxQuote = 240

// oneLine keeps the project's text from starting a heading or a list of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func clip(text string, limit int) string {
	runes := []rune(oneLine(text))
	if len(runes) <= limit {
		return string(runes)
	}
	text = string(runes[:limit])
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return text + "…"
}

// code returns text as a code span, whatever backticks it holds.
func code(text string) string {
	text, ticks := strings.NewReplacer("\n", " ", "\r", " ").Replace(text), "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

var markup = regexp.MustCompile("`[^`]+`|[`<*\\\\]|\\]\\(")

// plain escapes what markdown would act on, and keeps whole code spans.
func plain(text string, limit int) string {
	return markup.ReplaceAllStringFunc(clip(text, limit), func(found string) string {
		if len(found) > 2 {
			return found
		}
		return `\` + found
	})
}

func quote(text string) string {
	return "“" + plain(strings.TrimRight(text, ".: \n"), maxQuote) + "”"
}

// each returns what format makes of the first few items.
func each[T any](items []T, limit int, format func(T) string) []string {
	var out []string
	for _, item := range items[:min(len(items), limit)] {
		out = append(out, format(item))
	}
	return out
}

// series joins items as "a, b and c".
func series(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func names(params []schema.Param) string {
	return series(each(params, len(params), func(p schema.Param) string { return code(p.Name) }))
}

// lead returns the first sentence of a description.
func lead(about string) string {
	for _, block := range blocks(about) {
		if !strings.HasPrefix(block, "#") {
			return sentences(block)[0]
		}
	}
	return ""
}

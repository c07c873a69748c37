package project

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/workspace/manifest"
)

const (
	// headerSamples is how many of the nearest tests, or else sources, show whether the project has a header.
	headerSamples = 5
	// headerSize has room for a licence that is quoted in full.
	headerSize = 8 << 10
)

var (
	legalWords = regexp.MustCompile(`(?i)copyright|\blicen[cs]e|\bSPDX-|©|all rights reserved`)
	// directive matches a line that speaks to a tool about one file.
	directive = regexp.MustCompile(`^(#!|#.*coding[:=]|//go:|// ?\+build|///|(//|#) *(@ts-|eslint|biome-|noqa|ruff:|mypy:|pylint:|flake8:|type:)|["']use \w+["'])`)
	// years differ between the headers of one project.
	years = regexp.MustCompile(`\d{4}([-–, ]+\d{4})*`)
)

// Header returns the licence comment that a new test of source should start with, or "".
// That is what source's own shares with most of the nearest tests. Without tests, other sources decide.
func (p *Project) Header(view manifest.View, source, test string) string {
	own := noticeOf(view, source)
	if own == nil {
		return ""
	}
	samples := p.NearestTests(test, headerSamples)
	if len(samples) == 0 {
		samples = nearest(p.Files(), source, headerSamples)
	}
	var shared []string
	for _, sample := range samples {
		if text := sharedNotice(own, noticeOf(view, sample)); text != "" {
			shared = append(shared, text)
		}
	}
	if len(shared) == 0 || 2*len(shared) < len(samples) {
		return ""
	}
	return byVotes(shared, func(text string) string { return text })[0] + "\n"
}

// noticeOf returns the comments that open a file, up to the last that speaks of a licence. An item is
// a line comment, a whole block comment, or "" for a blank line.
func noticeOf(view manifest.View, path string) (notice []string) {
	text, _ := view.Head(path, headerSize)
	if IsGenerated(path, []byte(text)) {
		return nil
	}
	marker := "//"
	if LanguageOf(path) == Python {
		marker = "#"
	}
	var items []string
	isLegal := false
	for text != "" {
		item, rest, _ := strings.Cut(text, "\n")
		if block, after, isClosed := strings.Cut(text, "*/"); isClosed && strings.HasPrefix(text, "/*") {
			item, rest = block+"*/", strings.TrimPrefix(after, "\n")
		} else if directive.MatchString(item) {
			text = rest
			continue
		} else if item = strings.TrimRight(item, " \t"); item != "" && !strings.HasPrefix(item, marker) {
			break
		}
		items, text = append(items, item), rest
		// A notice runs on to the end of its paragraph.
		isLegal = legalWords.MatchString(item) || isLegal && strings.HasPrefix(item, marker)
		if isLegal {
			notice = items
		}
	}
	return notice
}

// sharedNotice returns the text of the items that another notice has too, if that speaks of a licence.
// So whatever a file says of itself stays behind.
func sharedNotice(own, other []string) string {
	timeless := func(item string) string { return years.ReplaceAllString(item, "") }
	items := slices.DeleteFunc(slices.Clone(own), func(item string) bool {
		return !slices.ContainsFunc(other, func(theirs string) bool { return timeless(theirs) == timeless(item) })
	})
	isBare := func(item string) bool { return strings.Trim(item, "/#") == "" && len(item) <= len("//") }
	for len(items) > 0 && isBare(items[len(items)-1]) {
		items = items[:len(items)-1]
	}
	for len(items) > 0 && isBare(items[0]) {
		items = items[1:]
	}
	if text := strings.Join(items, "\n"); legalWords.MatchString(text) {
		return text
	}
	return ""
}

// NearestTests returns some of the other test files that the runner collects, those nearest to a path first.
func (p *Project) NearestTests(path string, most int) []string {
	return nearest(slices.DeleteFunc(p.TestFiles(), func(file string) bool { return !p.Collects(file) }), path, most)
}

func nearest(files []string, path string, most int) []string {
	distances := map[string]int{}
	from := segments(filepath.ToSlash(filepath.Dir(path)))
	for _, file := range files {
		to := segments(filepath.ToSlash(filepath.Dir(file)))
		distances[file] = len(from) + len(to) - 2*commonPrefix(from, to)
	}
	files = slices.DeleteFunc(files, func(file string) bool { return file == path })
	slices.SortStableFunc(files, func(a, b string) int { return distances[a] - distances[b] })
	return files[:min(len(files), most)]
}

package bundle

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"assay/internal/code/syntax"
	"assay/internal/engine/js/source"
)

// alias rewrites the specifiers that match into a path.
type alias struct {
	pattern *regexp.Regexp
	target  string
}

// WithAliases returns a resolver that also knows the aliases in a project's
// vite, vitest or jest configuration. It reads them without running it.
func WithAliases(ctx context.Context, root string, resolve source.Resolver) source.Resolver {
	aliases := readAliases(ctx, root)
	return func(from, specifier string) (string, bool) {
		for _, a := range aliases {
			if match := a.pattern.FindStringSubmatchIndex(specifier); match != nil {
				target := string(a.pattern.ExpandString(nil, a.target, specifier, match))
				relative, err := filepath.Rel(filepath.Dir(from), filepath.Join(root, target))
				if path, ok := resolve(from, "./"+filepath.ToSlash(relative)); ok && err == nil {
					return path, true
				}
			}
		}
		return resolve(from, specifier)
	}
}

func readAliases(ctx context.Context, root string) []alias {
	var aliases []alias
	entries, _ := os.ReadDir(root) // A root that cannot be listed has no aliases.
	for _, entry := range entries {
		name := entry.Name()
		if !configName.MatchString(name) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil || !strings.Contains(string(data), "alias") && !strings.Contains(string(data), "moduleNameMapper") {
			continue
		}
		text := string(data)
		if filepath.Ext(name) == ".json" {
			name, text = "config.js", "("+text+")"
		}
		if file, err := source.Parse(ctx, name, text); err == nil {
			aliases = append(aliases, aliasesIn(file)...)
		}
	}
	return aliases
}

var (
	configName = regexp.MustCompile(`^((vite|vitest|jest)\.config\.([cm]?[jt]s|json)|package\.json)$`)
	groupUse   = regexp.MustCompile(`\$(\d)`)
)

func aliasesIn(file *source.File) []alias {
	var aliases []alias
	add := func(pattern, target string) {
		if compiled, err := regexp.Compile(pattern); err == nil && target != "" {
			aliases = append(aliases, alias{compiled, groupUse.ReplaceAllString(target, "$${$1}")})
		}
	}
	addPrefix := func(prefix string, target *syntax.Node) {
		add("^"+regexp.QuoteMeta(strings.TrimSuffix(prefix, "/"))+"(/.*)?$", pathIn(file, target)+"$1")
	}
	file.Root.Walk(func(n *syntax.Node) bool {
		key, table := source.ObjectMember(n)
		if table.Is("identifier", "shorthand_property_identifier") {
			table = source.Held(file.Values[table.Text()])
		}
		if key != "alias" && key != "moduleNameMapper" {
			return true
		}
		for _, entry := range table.Parts() {
			name, target := source.ObjectMember(entry)
			fields := map[string]*syntax.Node{}
			for _, member := range entry.Parts() {
				field, value := source.ObjectMember(member)
				fields[field] = value
			}
			switch find := fields["find"]; {
			case key == "moduleNameMapper":
				add(name, strings.TrimPrefix(pathIn(file, target), "<rootDir>"))
			case find.Is("regex"):
				pattern := find.Field("pattern").Text()
				if groups, err := regexp.Compile(pattern); err == nil && groups.NumSubexp() == 0 {
					add(pattern+"(.*)", pathIn(file, fields["replacement"])+"/$1")
				} else {
					add(pattern, pathIn(file, fields["replacement"]))
				}
			case find != nil:
				addPrefix(source.Key(find), fields["replacement"])
			case name != "":
				addPrefix(name, target)
			}
		}
		return false
	})
	return aliases
}

// pathIn joins the strings in an expression such as resolve(__dirname, "src").
func pathIn(file *source.File, expression *syntax.Node) string {
	if expression.Is("identifier") {
		expression = source.Held(file.Values[expression.Text()])
	}
	var parts []string
	expression.Walk(func(n *syntax.Node) bool {
		if n.Is("string") {
			parts = append(parts, source.Key(n))
		} else if n.Is("string_fragment") {
			parts = append(parts, n.Text())
		}
		return !n.Is("string")
	})
	return strings.Join(parts, "/")
}

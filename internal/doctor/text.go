package doctor

import (
	"fmt"
	"slices"
	"strings"
)

// Text lays the report out for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	var alike []string
	for i, p := range r.Projects {
		if slices.ContainsFunc(r.Projects[:i], p.repeats) {
			alike = append(alike, p.Root)
			continue
		}
		fmt.Fprintf(&out, "%s (%s)\n", p.Root, p.Language)
		for _, check := range p.Checks {
			check.write(&out)
		}
		out.WriteString("\n")
	}
	if len(alike) > 0 {
		fmt.Fprintf(&out, "all is well, as above, in\n  %s\n\n", strings.Join(alike, "\n  "))
	}
	out.WriteString("this machine\n")
	r.Confinement.write(&out)
	return out.String()
}

// repeats reports whether a project is healthy, and has the tools of another that is.
func (p Project) repeats(other Project) bool {
	tools := func(p Project) []Check {
		return slices.DeleteFunc(slices.Clone(p.Checks), func(c Check) bool {
			return c.Status == OK && (c.Name == "root" || c.Name == "tests" || c.Name == "imports" || c.Name == "loading")
		})
	}
	return slices.Equal(tools(p), tools(other)) && !slices.ContainsFunc(p.Checks, func(c Check) bool { return c.Status != OK })
}

func (c Check) write(out *strings.Builder) {
	fmt.Fprintf(out, "  %-8s %-12s %s", c.Status, c.Name, c.Value)
	if c.Reason != "" {
		fmt.Fprintf(out, " (%s)", c.Reason)
	}
	if c.Remedy != "" {
		fmt.Fprintf(out, "\n  %-21s to mend: %s", "", c.Remedy)
	}
	out.WriteString("\n")
}

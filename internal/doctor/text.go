package doctor

import (
	"fmt"
	"strings"
)

// Text lays the report out for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	for _, p := range r.Projects {
		fmt.Fprintf(&out, "%s (%s)\n", p.Root, p.Language)
		for _, check := range p.Checks {
			check.write(&out)
		}
		out.WriteString("\n")
	}
	out.WriteString("this machine\n")
	r.Confinement.write(&out)
	return out.String()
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

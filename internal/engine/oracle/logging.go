package oracle

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

var (
	// logCall matches a logger's method, with what holds it. What goes to console.log is a program's output.
	logCall = regexp.MustCompile(`(?:(?:^|[._#])(?i:log|logger|logging)|[a-z]Log(?:ger)?|^console)\.((?i:trace|debug|verbose|info|warn|warning|error|exception))f?$`)
	// reporter matches the name of a function whose job may be to write to a log.
	reporter = regexp.MustCompile(`(?:^|_)(?i:log|print|report|show|display|dump|output|trace|debug|verbose|info|success)(?:$|[A-Z_])|[a-z](?:Log|Logs|Report|Summary)$`)
)

// IsChatter reports whether a callee, such as this.logger.info, logs a line that only tells how the work goes. Its wording is no behaviour.
func IsChatter(callee string) bool { return logCall.MatchString(callee) && !IsComplaint(callee) }

// LastCall returns the last call to a fake that is no chatter. It has no label if there is none.
func LastCall(o plan.Outcome) plan.Call {
	for _, call := range slices.Backward(o.Calls) {
		if !IsChatter(call.Label) {
			return call
		}
	}
	return plan.Call{}
}

// IsComplaint reports whether a callee logs a warning or an error.
func IsComplaint(callee string) bool {
	found := logCall.FindStringSubmatch(callee)
	return found != nil && slices.Contains([]string{"warn", "warning", "error", "exception"}, strings.ToLower(found[1]))
}

package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var objectStart = regexp.MustCompile(`\{\s*"`)

// Objects returns the outermost JSON objects in text, which may have prose or
// code fences around them.
func Objects(text string) []json.RawMessage {
	var objects []json.RawMessage
	// Each false start can read to the end of the text, so they are counted.
	for misses := 0; misses < 1000; {
		at := objectStart.FindStringIndex(text)
		if at == nil {
			break
		}
		var object json.RawMessage
		if text = text[at[0]:]; json.NewDecoder(strings.NewReader(text)).Decode(&object) != nil {
			text, misses = text[1:], misses+1
			continue
		}
		objects, text = append(objects, object), text[len(object):]
	}
	return objects
}

// readCommand takes the last cost that was printed, as a running total would be.
func readCommand(output string) Reply {
	reply := Reply{Text: output}
	for _, object := range Objects(output) {
		var costs struct {
			Total *float64 `json:"total_cost_usd"`
			Cost  *float64 `json:"cost_usd"`
		}
		if json.Unmarshal(object, &costs) != nil {
			continue
		}
		if cost := cmp.Or(costs.Total, costs.Cost); cost != nil && *cost >= 0 {
			reply.CostUSD, reply.CostKnown = *cost, true
		}
	}
	return reply
}

// readResult reads the result object that Claude Code and Letta Code print.
func readResult(output string) Reply {
	reply := readCommand(output)
	for _, object := range slices.Backward(Objects(output)) {
		var result struct {
			Type, Subtype string
			Result        *string
			IsError       bool            `json:"is_error"`
			Structured    json.RawMessage `json:"structured_output"`
		}
		if json.Unmarshal(object, &result) != nil || result.Type != "result" && result.Result == nil && result.Structured == nil {
			continue
		}
		reply.Text = *cmp.Or(result.Result, new(""))
		if result.IsError || strings.HasPrefix(result.Subtype, "error") {
			reply.Failure = "it reported an error: " + cmp.Or(reply.Text, result.Subtype)
		} else if len(result.Structured) > 0 && string(result.Structured) != "null" {
			reply.Text = string(result.Structured)
		}
		return reply
	}
	reply.Failure = "it printed no result"
	return reply
}

func readCodex(output string) Reply {
	reply := Reply{Failure: "it printed no message"}
	for _, object := range Objects(output) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
		}
		switch {
		case json.Unmarshal(object, &event) != nil:
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			reply = Reply{Text: event.Item.Text}
		case event.Type == "turn.failed":
			reply.Failure = "it reported an error: " + event.Error.Message
		}
	}
	return reply
}

var aiderCost = regexp.MustCompile(`Cost:\s+\$[\d.,]+\s+message,\s+\$([\d.,]+)\s+session`)

func readAider(output string) Reply {
	reply := Reply{Text: output}
	for _, match := range aiderCost.FindAllStringSubmatch(output, -1) {
		if cost, err := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64); err == nil {
			reply.CostUSD, reply.CostKnown = cost, true
		}
	}
	return reply
}

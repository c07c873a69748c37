package behavior

import (
	"regexp"
	"slices"
	"strings"
)

// brief is what a prompt's text asks of its reader, in the text's own words.
type brief struct {
	// purpose is the first sentence.
	purpose string
	// uses are the situations that it is meant for.
	uses []string
	// steps come in order; rules always hold.
	steps, rules []string
	conditions   []condition
	// bans say what not to do, and mistakes name a wrong way of doing it.
	bans, mistakes []string
	// example is the problem of its worked example.
	example string
}

// condition is an instruction of the form "If when, then".
type condition struct{ when, then string }

const verbs = `always|add|address|analy[sz]e|answer|apply|ask|assess|assign|be|begin|break|call|check|choose|cite|classify|compare|consider|` +
	`convert|create|decide|decline|define|describe|determine|draft|end|ensure|escalate|estimate|evaluate|execute|explain|extract|find|focus|follow|format|` +
	`generate|give|greet|group|highlight|identify|include|keep|label|limit|list|look|make|mark|mention|name|note|offer|only|output|pick|point|prefer|` +
	`preserve|produce|propose|provide|quote|rank|rate|read|recommend|refuse|reply|report|respond|return|review|rewrite|run|say|score|search|show|` +
	`sort|start|state|stay|stop|suggest|summari[sz]e|tell|think|translate|treat|use|verify|write`

var (
	fence       = regexp.MustCompile("(?ms)^[ \t]*(```|~~~).*?(^[ \t]*(```|~~~)[ \t]*$|\\z)")
	heading     = regexp.MustCompile(`^(#+)\s+(.*)|^([A-Z][\w ']{2,30}):$`)
	listItem    = regexp.MustCompile(`^(?:[-*•]|(\d+)[.)])\s+(?:\[.\]\s*)?(.*)`)
	stepTitle   = regexp.MustCompile(`(?i)^(?:(?:step|phase|stage)\s+\d+\w?\s*[:.)-]|\d+[.)])\s*(.+)`)
	sentenceEnd = regexp.MustCompile(`[.!?]["')]?\s+["']?[A-Z]`)
	imperative  = regexp.MustCompile(`(?i)^(?:(?:please|then|first|next|finally|also),? )?(?:` + verbs + `) |\b(?:must|should)\b|^your (?:task|job|role) is`)
	prohibition = regexp.MustCompile(`(?i)^(?:you )?(?:never|do not|don't|avoid|(?:must|should|may) (?:not|never))\b`)
	conditional = regexp.MustCompile(`(?i)^(?:if|when|whenever) (.+?)(?:, then|,| then|:) (.+)$`)
	remark      = regexp.MustCompile(`(?i)^(you|it|they|that|this|there|we|the)\b`)
	listOfRules = regexp.MustCompile(`(?i)rules|guidelines|instructions|steps|constraints|requirements|following|follows|order`)
	useSection  = regexp.MustCompile(`(?i)^(when to use|use (it |this )?when|use cases)`)
	badSection  = regexp.MustCompile(`(?i)mistake|pitfall|anti-?pattern|avoid|don'ts|too far|far enough|red flag|failure mode`)
	ruleSection = regexp.MustCompile(`(?i)^(rules|guidelines|constraints|requirements|instructions|output|format|response format)`)
	exampleHead = regexp.MustCompile(`(?i)^(worked )?example`)
	exampleCase = regexp.MustCompile(`(?i)^(?:problem|decision|scenario|question|input|goal|situation|task|plan|project|proposal|user|context)[\w ]{0,15}:\s*(.{12,})`)
)

func withoutCode(text string) string { return fence.ReplaceAllString(text, "") }

// blocks returns a text's headings, list items and paragraphs, each on one line.
func blocks(text string) []string {
	var out []string
	open := false
	for line := range strings.Lines(withoutCode(text)) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		switch {
		case line == "" || line[0] == '|':
			open = false
			continue
		case open && !heading.MatchString(line) && !listItem.MatchString(line) && !startsUpper(line) && line[0] != '{' && line[0] != '<':
			out[len(out)-1] += " " + line
		default:
			out = append(out, line)
		}
		open = !heading.MatchString(line) && !strings.ContainsAny(line[len(line)-1:], ".:!?")
	}
	return out
}

func startsUpper(text string) bool { return text[0] >= 'A' && text[0] <= 'Z' }

func sentences(text string) (out []string) {
	for {
		at := sentenceEnd.FindStringIndex(text)
		for at != nil && (strings.HasSuffix(text[:at[0]], "e.g") || strings.HasSuffix(text[:at[0]], "i.e")) {
			from := at[1]
			if at = sentenceEnd.FindStringIndex(text[from:]); at != nil {
				at = []int{at[0] + from, at[1] + from}
			}
		}
		if at == nil {
			return append(out, text)
		}
		cut := at[0] + strings.IndexAny(text[at[0]:], " \t\n\r\f")
		out, text = append(out, text[:cut]), strings.TrimSpace(text[cut:])
	}
}

// foldLists joins a list to the instruction that it completes, as in "Check for:".
func foldLists(blocks []string) (out []string) {
	inStep := false
	for i := 0; i < len(blocks); i++ {
		block := blocks[i]
		if head := heading.FindStringSubmatch(block); head != nil && head[1] != "" {
			inStep = stepTitle.MatchString(head[2])
		}
		all := sentences(block)
		last := all[len(all)-1]
		leads := strings.HasSuffix(last, ":") && !inStep && !listItem.MatchString(block) && !listOfRules.MatchString(last) &&
			(imperative.MatchString(last) || prohibition.MatchString(last)) && !useSection.MatchString(last)
		for separator := " "; leads && i+1 < len(blocks) && listItem.MatchString(blocks[i+1]); separator = "; " {
			i++
			block += separator + strings.TrimRight(listItem.FindStringSubmatch(blocks[i])[2], ".?")
		}
		out = append(out, block)
	}
	return out
}

func readBrief(text string) brief {
	var b brief
	var numbered []string
	section, exampleLevel := "", 0
	for _, block := range foldLists(blocks(text)) {
		if match := heading.FindStringSubmatch(block); match != nil && !imperative.MatchString(match[3]) {
			level := len(match[1])
			if exampleLevel > 0 && (level == 0 || level > exampleLevel) {
				continue
			}
			if section, exampleLevel = match[2]+match[3], 0; exampleHead.MatchString(section) {
				exampleLevel = max(level, 1)
			} else if step := stepTitle.FindStringSubmatch(section); step != nil {
				b.steps = append(b.steps, step[1])
			}
			continue
		}
		item := listItem.FindStringSubmatch(block)
		if item != nil {
			block = item[2]
		}
		switch {
		case block == "" || exampleLevel == 0 && strings.ContainsAny(block[:1], `">`):
			// A quotation illustrates.
		case exampleLevel > 0:
			if match := exampleCase.FindStringSubmatch(block); match != nil && b.example == "" {
				b.example = strings.Trim(match[1], `"`)
			}
		case useSection.MatchString(section):
			if !strings.HasSuffix(block, ":") {
				b.uses = append(b.uses, block)
			}
		case item != nil && stepTitle.MatchString(section):
			// The list under a step is as often an illustration as an order.
		case item != nil && badSection.MatchString(section):
			b.mistakes = append(b.mistakes, block)
		case item != nil && item[1] != "" && !prohibition.MatchString(block) && !conditional.MatchString(block):
			numbered = append(numbered, block)
		default:
			b.read(block, item != nil && ruleSection.MatchString(section))
		}
	}
	if len(b.steps) == 0 {
		b.steps = numbered
	}
	b.rules, b.bans = distinct(b.rules), distinct(b.bans)
	return b
}

// read sorts a paragraph's sentences. With isRule set, each is an instruction whatever its form.
func (b *brief) read(paragraph string, isRule bool) {
	for _, sentence := range sentences(paragraph) {
		if b.purpose == "" {
			b.purpose = sentence
		}
		match := conditional.FindStringSubmatch(sentence)
		switch {
		case prohibition.MatchString(sentence):
			b.bans = append(b.bans, sentence)
		case match != nil && (!strings.Contains(match[1], " ") || strings.Contains(match[1], " = ")):
			// "If no" and "If x = 5" mean nothing away from the lines around them.
		case match != nil && remark.MatchString(match[2]) && !imperative.MatchString(match[2]):
		case match != nil && !strings.HasSuffix(sentence, "?") && !strings.HasSuffix(sentence, ":"):
			b.conditions = append(b.conditions, condition{match[1], match[2]})
		case isRule || imperative.MatchString(sentence) && !strings.HasSuffix(sentence, "?") && (!strings.HasSuffix(sentence, ":") || len(b.rules) == 0):
			b.rules = append(b.rules, sentence)
		}
	}
}

func distinct(items []string) (out []string) {
	for _, item := range items {
		if !slices.Contains(out, item) {
			out = append(out, item)
		}
	}
	return out
}

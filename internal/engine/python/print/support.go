package printer

import (
	"regexp"
	"strings"

	"assay/internal/engine/suite"
)

// helper is a function that a test file defines once for its tests.
type helper struct {
	name string
	// text has {name} for its name, and {module:name} or {module:} for what it imports.
	text string
}

// fixtureDecorator begins the text of a helper that is a fixture.
var fixtureDecorator = "@{" + framework.Module + ":}." + framework.Fixture + "\n"

var collectHelper = helper{"collect", `async def {name}(stream):
    """Returns everything that an asynchronous iterator yields."""
    return [item async for item in stream]
`}

var frozenHelper = helper{"frozen", `def {name}(base, moment):
    """Returns a stand-in for datetime or date whose clock has stopped."""

    class Transparent(type):
        def __instancecheck__(cls, value):
            return isinstance(value, base)

    class Frozen(base, metaclass=Transparent):
        @classmethod
        def now(cls, tz=None):
            return moment.astimezone(tz) if tz else moment.replace(tzinfo=None)

        @classmethod
        def today(cls):
            return moment.date() if base is {datetime:date} else cls.now()

        utcnow = now

    return Frozen
`}

var stoppedHelper = helper{"stopped", `def {name}(read, moment):
    """Returns a stand-in for a function of the time module whose clock has stopped."""
    if read.__name__ == "strftime":
        return lambda pattern, when=None: read(pattern, when or moment.timetuple())
    return lambda when=None: moment.timetuple() if when is None else read(when)
`}

// restoringFixtures undo what a test does to the interpreter's settings.
var restoringFixtures = map[string]helper{
	"decimal": {"decimal_context", fixtureDecorator + `def {name}():
    """Gives one test a decimal context of its own."""
    with {decimal:localcontext}():
        yield
`},
	"logging": {"logging_restored", fixtureDecorator + `def {name}():
    """Puts the loggers back as they were before the test."""
    root = {logging:}.getLogger()

    def loggers():
        named = root.manager.loggerDict.values()
        return [root, *(one for one in named if isinstance(one, {logging:}.Logger))]

    def settings(one):
        return one.level, one.propagate, one.disabled, one.handlers[:], one.filters[:]

    disabled, saved = root.manager.disable, {one: settings(one) for one in loggers()}
    yield
    for one in loggers():
        before = saved.get(one, ({logging:}.NOTSET, True, False, [], []))
        one.level, one.propagate, one.disabled, one.handlers, one.filters = before
    {logging:}.disable(disabled)
`},
}

var helperImport = regexp.MustCompile(`\{[\w.]+:[\w.]*\}`)

// withImports spells each {module:name} and {module:} of a text as the file does.
func (p *printer) withImports(text string) string {
	return helperImport.ReplaceAllStringFunc(text, func(ref string) string {
		if module, whole := strings.CutSuffix(strings.Trim(ref, "{}"), ":"); whole {
			return p.module(module)
		}
		return p.ref(p.m.importable(strings.Trim(ref, "{}")))
	})
}

// helper returns the name of a helper, which is defined unless the file has it.
func (p *printer) helper(h helper) string {
	if p.file == nil {
		return h.name
	}
	if name := p.shared[h.text]; name != "" {
		return name
	}
	docstring := strings.Split(h.text, `"""`)[1]
	name := suite.Numbered(h.name, "_", func(name string) bool {
		return p.isTaken(name) && !strings.Contains(p.file.Functions[name].Text(), docstring)
	})
	if p.file.Functions[name] == nil {
		p.support = append(p.support, strings.NewReplacer("{name}", name, "    ", p.form.indent).Replace(p.withImports(h.text)))
	}
	p.shared[h.text], p.file.Defined[name] = name, true
	return name
}

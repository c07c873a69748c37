package pipeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/code/index"
	"assay/internal/engine/changes"
	"assay/internal/engine/lang"
	"assay/internal/engine/plan"
	"assay/internal/workspace/project"
)

// Examiner answers the gate's questions about changed files. It may be asked about several at once.
type Examiner struct {
	req     Request
	links   *indexes
	private map[string]Private
}

// NewExaminer prepares to look into some projects, as an overlay has them.
func NewExaminer(ctx context.Context, dir string, overlay lang.Overlay, projects []*project.Project) (*Examiner, error) {
	req := Request{Dir: dir, Overlay: overlay, mutating: &mutating{}}.withDefaults()
	x := &Examiner{req, &indexes{overlay: req.Overlay, byRoot: map[string]*index.Index{}}, map[string]Private{}}
	finder := newPrivateFinder(req.Overlay)
	for _, p := range projects {
		private, err := finder.around(ctx, p)
		if err != nil {
			return nil, err
		}
		x.private[p.Root] = private
	}
	return x, nil
}

// Question is what the gate asks about one source file.
type Question struct {
	Path    string
	Project *project.Project
	// Set has the version to compare with.
	Set *changes.Set
	// Altered are the declarations to compare, by themselves or else through the public functions that lead to them.
	// With AltersLoad, any function may differ.
	Altered    []string
	AltersLoad bool
	// Lines are the changed ones.
	Lines []int
	// Strength, if set, asks for the mutants of those lines too.
	Strength *StrengthQuestion
}

// Answer is what was seen of one file.
type Answer struct {
	Differences []Difference
	// Causes has, for each function that was compared, the altered declarations that it may depend on.
	Causes map[string][]string
	// Uncompared are the altered declarations of which some or all uses were not compared, and WhyUncompared is the cause.
	Uncompared    []string
	WhyUncompared string
	// IsThorough says that the calls which were compared ran every changed line.
	IsThorough bool
	StrengthAnswer
}

// Unanswered is the answer for a file that could not be looked into.
func Unanswered(q Question, why string) Answer {
	return Answer{Uncompared: q.Altered, WhyUncompared: why, StrengthAnswer: StrengthAnswer{WhyUnjudged: why}}
}

const (
	// examinedTargets bounds the functions of a file that are compared only for what they lead to.
	examinedTargets = 6
	// examineTime is a function's share of each search. The gate must answer while its user waits.
	examineTime = 2 * time.Second
)

// Examine loads a file, confined, and answers a question. What keeps it from that is in the answer.
func (x *Examiner) Examine(ctx context.Context, q Question) (answer Answer) {
	t := task{req: x.req, links: x.links}
	t.job = job{selection: selection{path: q.Path}, project: q.Project, testPath: q.Project.TestPath(q.Path, project.Unit), private: x.private[q.Project.Root]}
	err := Confinable()
	if err == nil {
		_, err = t.withFile(ctx, project.Unit, func(l loaded, ctx context.Context) (Outcome, error) {
			answer = l.compareAltered(ctx, q)
			if q.Strength != nil {
				answer.StrengthAnswer = l.judgeStrength(ctx, q)
			}
			return Outcome{}, ctx.Err()
		})
	}
	if err != nil {
		answer = Unanswered(q, err.Error())
	}
	masked := t.private.mask(Outcome{Differences: answer.Differences, Mutants: answer.Mutants, skipped: []string{answer.WhyUncompared, answer.WhyUnjudged}})
	answer.WhyUncompared, answer.WhyUnjudged = x.req.shorten(masked.skipped[0]), x.req.shorten(masked.skipped[1])
	for i := range answer.Differences {
		answer.Differences[i].File = x.req.relative(q.Path)
	}
	for i := range answer.Mutants {
		answer.Mutants[i].File = x.req.relative(q.Path)
	}
	return answer
}

// Reacher is a test that may get to some code. One with no Name stands for any test of its file.
type Reacher struct{ Path, Name string }

// Reaching returns the tests that may reach some declarations of a file, nearest first, or with all those that load it.
func (x *Examiner) Reaching(ctx context.Context, p *project.Project, path string, symbols []string, all bool) (found []Reacher, err error) {
	reaching, err := x.links.reaching(ctx, lang.Source{Path: path, Project: p}, symbols)
	if err == nil && all {
		err = x.links.ask(ctx, p.Root, func(links *index.Index) {
			for _, file := range links.Loading(path) {
				reaching = append(reaching, reacher{path: file})
			}
		})
	}
	for _, test := range reaching {
		if p.Runs(test.path) {
			found = append(found, Reacher{test.path, test.name})
		}
	}
	return found, err
}

func (l loaded) compareAltered(ctx context.Context, q Question) Answer {
	answer := Answer{Causes: map[string][]string{}}
	dependents, err := q.Set.Dependents(ctx, l.path, q.Altered)
	if err != nil {
		return Unanswered(q, err.Error())
	}
	standIns, targets := l.standIns(q, dependents)
	var comparisons []Comparison
	if len(targets) > 0 {
		comparisons, err = l.compareTargets(ctx, q.Set, targets)
	}
	reached := map[int]bool{}
	for _, c := range comparisons {
		target := c.Report.Target
		answer.Differences = append(answer.Differences, c.Differences...)
		answer.Causes[target.Symbol] = slices.DeleteFunc(slices.Clone(q.Altered), func(symbol string) bool { return !l.among(dependents[symbol], target) })
		for _, probe := range c.reached {
			reached[probe] = true
		}
	}
	for _, symbol := range q.Altered {
		isLeft := func(target *plan.Target) bool { return answer.Causes[target.Symbol] == nil }
		if len(standIns[symbol]) == 0 || slices.ContainsFunc(standIns[symbol], isLeft) {
			answer.Uncompared = append(answer.Uncompared, symbol)
		}
	}
	if answer.WhyUncompared = "no call was found that both versions take"; err != nil {
		answer.WhyUncompared = err.Error()
	}
	answer.IsThorough = true
	for i, probe := range l.file.Unit.Probes {
		isChanged := slices.ContainsFunc(probe.Lines, func(line int) bool { return slices.Contains(q.Lines, line) })
		answer.IsThorough = answer.IsThorough && (reached[i] || !isChanged || !l.file.Unit.Local(probe.Scope))
	}
	return answer
}

// standIns returns the functions whose results show each altered declaration, and those of them that there is time for.
// A private function is not held to its old results while a public one can speak for it.
func (l loaded) standIns(q Question, dependents map[string]map[string]bool) (bySymbol map[string][]*plan.Target, targets []*plan.Target) {
	own := slices.DeleteFunc(slices.Clone(l.file.Unit.Targets), func(t *plan.Target) bool { return t.Home != "" })
	pick := func(symbols map[string]bool, isPrivate bool) []*plan.Target {
		return slices.DeleteFunc(slices.Clone(own), func(t *plan.Target) bool { return t.Private != isPrivate || !l.among(symbols, t) })
	}
	bySymbol = map[string][]*plan.Target{}
	var others []*plan.Target
	for _, symbol := range slices.Sorted(maps.Keys(dependents)) {
		itself := map[string]bool{symbol: true}
		if bySymbol[symbol] = pick(itself, false); len(bySymbol[symbol]) == 1 {
			targets = append(targets, bySymbol[symbol]...)
			continue
		}
		if bySymbol[symbol] = pick(dependents[symbol], false); len(bySymbol[symbol]) == 0 {
			bySymbol[symbol] = pick(itself, true)
		}
		others = append(others, bySymbol[symbol]...)
	}
	if q.AltersLoad {
		others = append(others, l.targets...)
	}
	most := len(targets) + examinedTargets
	for _, target := range others {
		if len(targets) < most && !slices.Contains(targets, target) && target.Home == "" {
			targets = append(targets, target)
		}
	}
	return bySymbol, slices.DeleteFunc(own, func(t *plan.Target) bool { return !slices.Contains(targets, t) })
}

// compareTargets starts from the calls that the project's tests make, and chooses no cases.
func (l loaded) compareTargets(ctx context.Context, set *changes.Set, targets []*plan.Target) ([]Comparison, error) {
	file := *l.file
	l.targets, file.options.Budget = targets, examineTime*time.Duration(len(targets))
	tested, _, _ := l.testedCalls() // A file that cannot be read only gives no inputs.
	s, _ := file.newSearch(ctx, tested)
	reports := s.Survey(targets)
	if err := s.Err(); err != nil {
		return nil, err
	}
	// With no change taken as meant, the base's results too must hold on other machines.
	return file.Compare(ctx, set, reports, func(*plan.Target) bool { return false })
}

package pipeline

import (
	"context"
	"time"

	"assay/internal/code/index"
	"assay/internal/engine/changes"
	"assay/internal/engine/lang"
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
	x := &Examiner{req, newIndexes(req.Overlay), map[string]Private{}}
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
	// The functions that use a name in Loaded are compared too, if there is time.
	Altered, Loaded []string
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
	examinedTargets = 4
	// examineTime is a function's share of each search. The gate must answer while its user waits.
	examineTime = 2 * time.Second
)

// Examine loads a file, confined, and answers a question. What keeps it from that is in the answer.
func (x *Examiner) Examine(ctx context.Context, q Question) (answer Answer) {
	t := task{req: x.req, links: x.links, options: Options{alone: true}}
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

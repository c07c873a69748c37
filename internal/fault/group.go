package fault

import "golang.org/x/sync/errgroup"

// Group is an errgroup whose tasks run under Guard.
type Group struct{ tasks errgroup.Group }

// NewGroup returns a group that runs at most limit tasks at once.
func NewGroup(limit int) *Group {
	g := &Group{}
	g.tasks.SetLimit(limit)
	return g
}

// Go starts a task, once there is room for it.
func (g *Group) Go(task func() error) { g.tasks.Go(func() error { return Guard(task) }) }

// Wait returns the first error, when all tasks have ended.
func (g *Group) Wait() error { return g.tasks.Wait() }

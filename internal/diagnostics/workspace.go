package diagnostics

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"assay/internal/code/index"
	"assay/internal/code/outline"
	"assay/internal/fault"
	"assay/internal/workspace/project"
)

// Options configure a Workspace. Its functions must not call back into it.
type Options struct {
	// Watch follows changes on disk.
	Watch bool
	// Reports, if set, are the only coverage reports to read.
	Reports []string
	// Changed is called when marks may have changed for a reason other than SetText.
	Changed func()
	// Problem is told, once, of each bad report, setting or source file.
	Problem func(error)
}

// Workspace holds the index, the coverage and the lasting marks of some
// folders. It is safe for concurrent use. Paths are real and absolute.
type Workspace struct {
	options Options
	life    context.Context
	end     context.CancelFunc
	work    sync.WaitGroup
	watcher *watcher
	told    sync.Map

	// The inbox takes changes at once, however long mu is held.
	inboxMu sync.Mutex
	inbox   inbox

	mu     sync.Mutex
	index  *index.Index
	reader *index.Reader
	// folders are the user's. roots, which are indexed, add the projects that
	// reach above those; each has the function that stops its scan.
	folders []string
	roots   map[string]context.CancelFunc
	buffers map[string]*buffer
	// scans counts those under way. progressed is closed when one has news.
	scans      int
	progressed chan struct{}
	// early holds the open files whose importers are indexed ahead of the rest.
	early map[string]bool

	newestTest time.Time
	reports    map[string]*loadedReport
	extra      []string
	// runs holds the coverage of assay's own last run of each project.
	runs map[string]*loadedReport
	// excused are the texts of test files from just before and after a mark was closed.
	excused map[version]bool
	marks   map[string][]anchoredMark
	skips   map[string]map[functionKey]skip
}

type inbox struct {
	// texts holds each buffer's newest state, or nil once it is closed.
	texts   map[string]*buffer
	touched map[string]bool
	folders *[]string
	extra   *[]string
}

// buffer is a file that is open in an editor.
type buffer struct {
	text   []byte
	edited time.Time
	memo   *outline.Memo
	// source is the outline of text.
	source *index.Source
}

// New returns an empty Workspace. It must be closed.
func New(ctx context.Context, options Options) *Workspace {
	w := &Workspace{
		options: options, index: index.New(), roots: map[string]context.CancelFunc{}, buffers: map[string]*buffer{},
		progressed: make(chan struct{}), early: map[string]bool{}, reports: map[string]*loadedReport{},
		runs: map[string]*loadedReport{}, excused: map[version]bool{}, marks: map[string][]anchoredMark{},
		skips: map[string]map[functionKey]skip{},
	}
	w.life, w.end = context.WithCancel(ctx)
	w.reader, w.index.Problem = &index.Reader{Problem: w.problem}, w.problem
	if options.Watch {
		w.watcher = w.watch()
	}
	return w
}

// Close ends all background work.
func (w *Workspace) Close() {
	w.end()
	w.work.Wait()
}

func (w *Workspace) changed() {
	if w.options.Changed != nil {
		w.options.Changed()
	}
}

func (w *Workspace) problem(err error) {
	if _, told := w.told.LoadOrStore(err.Error(), true); !told && w.options.Problem != nil {
		w.options.Problem(err)
	}
}

// guarded runs a piece of background work, whose fault must not end the process.
func (w *Workspace) guarded(work func()) {
	err := fault.Try(work)
	if err != nil {
		w.problem(err)
	}
}

func (w *Workspace) post(add func(*inbox)) {
	w.inboxMu.Lock()
	defer w.inboxMu.Unlock()
	if w.inbox.texts == nil {
		w.inbox.texts, w.inbox.touched = map[string]*buffer{}, map[string]bool{}
	}
	add(&w.inbox)
}

// SetText gives the text of an open file. Like the other setters, it never waits.
func (w *Workspace) SetText(path string, text []byte) {
	w.post(func(in *inbox) { in.texts[path] = &buffer{text: text, edited: time.Now(), memo: &outline.Memo{}} })
}

// CloseText says that a file is as on disk again.
func (w *Workspace) CloseText(path string) { w.post(func(in *inbox) { in.texts[path] = nil }) }

// Touch says that a file or folder may have changed, come or gone on disk.
func (w *Workspace) Touch(path string) { w.post(func(in *inbox) { in.touched[path] = true }) }

// SetFolders replaces the folders that are indexed.
func (w *Workspace) SetFolders(folders []string) { w.post(func(in *inbox) { in.folders = &folders }) }

// SetExtraReports names coverage reports to read besides those that are found.
func (w *Workspace) SetExtraReports(paths []string) { w.post(func(in *inbox) { in.extra = &paths }) }

// Wait returns when everything is indexed or, if path is not "", when enough is
// to mark that open file's functions.
func (w *Workspace) Wait(ctx context.Context, path string) error {
	for {
		ready, progressed, err := w.readiness(ctx, path)
		if ready || err != nil {
			return err
		}
		select {
		case <-progressed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (w *Workspace) readiness(ctx context.Context, path string) (ready bool, progressed <-chan struct{}, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.catchUp(ctx)
	return w.scans == 0 || w.early[path], w.progressed, err
}

// catchUp applies the inbox. What it has taken must not be lost, so only the
// Workspace's own end interrupts it.
func (w *Workspace) catchUp(ctx context.Context) error {
	if err := errors.Join(ctx.Err(), w.life.Err()); err != nil {
		return err
	}
	var in inbox
	w.post(func(pending *inbox) { in, *pending = *pending, inbox{} })
	if in.extra != nil {
		w.extra = *in.extra
	}
	if in.folders != nil {
		w.folders = *in.folders
	}
	opened := false
	for path, b := range in.texts {
		opened = opened || (w.buffers[path] == nil) != (b == nil)
		if old := w.buffers[path]; old != nil && b != nil {
			b.memo = old.memo
		}
		if w.buffers[path] = b; b == nil {
			delete(w.buffers, path)
			w.forgetMeasures(path)
		}
		in.touched[path] = in.touched[path] || b == nil
	}
	if opened || in.folders != nil {
		w.chooseRoots()
	}
	for path, onDisk := range in.touched {
		if onDisk && project.IsWatched(path) {
			w.rescan()
			break
		}
	}
	for path, onDisk := range in.touched {
		if b := w.buffers[path]; b != nil && onDisk {
			// A saved file is parsed whole, which has the last word on what is broken.
			b.memo = &outline.Memo{}
		}
		w.refresh(path)
	}
	return nil
}

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return project.Within(dir, path) })
}

// isListed reports whether the walk of some root reaches path.
func (w *Workspace) isListed(path string, isFolder bool) bool {
	for root := range w.roots {
		if project.Within(root, path) && project.IsListed(root, path, isFolder) {
			return true
		}
	}
	return false
}

// refresh brings one path up to date, from its buffer or else the disk.
func (w *Workspace) refresh(path string) {
	err := fault.Guard(func() error { return w.reread(path) })
	if err != nil {
		w.problem(&index.Refusal{Path: path, Cause: err})
	}
}

// reread returns only an error that the user should hear of.
func (w *Workspace) reread(path string) error {
	if project.LanguageOf(path) == "" {
		w.refreshFolder(path)
		return nil
	}
	listed := w.isListed(path, false)
	b := w.buffers[path]
	var source *index.Source
	var err error
	if b != nil {
		source, err = w.parseBuffer(path, b)
	} else if listed {
		source, err = w.reader.Read(w.life, path)
	}
	switch old := w.index.Source(path); {
	case err != nil || !listed:
		w.index.Remove(path)
	case b != nil && source.Broken && source.Role == index.TestCode && old != nil && !old.Broken:
		// A test that is half typed still counts as it did.
	default:
		w.set(source)
	}
	if listed && errors.Is(err, outline.ErrTooLarge) {
		return err
	}
	return nil
}

func (w *Workspace) parseBuffer(path string, b *buffer) (*index.Source, error) {
	source, err := w.reader.Parse(w.life, path, b.text, b.memo)
	if err != nil {
		return nil, err
	}
	saved, modified, err := index.ReadFile(path)
	if source.Modified = modified; err != nil || !SameText(saved, b.text) {
		source.Modified, source.Unsaved = b.edited, true
	}
	b.source = source
	return source, nil
}

func (w *Workspace) set(source *index.Source) {
	if source.Role == index.TestCode && source.Modified.After(w.newestTest) {
		w.newestTest = source.Modified
	}
	w.index.Set(source)
}

// refreshFolder follows a folder that has come or gone.
func (w *Workspace) refreshFolder(dir string) {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		w.drop(func(path string) bool { return project.Within(dir, path) })
	case info.IsDir() && w.isListed(dir, true):
		w.scan(w.life, dir, false)
	}
}

// drop forgets the files that match, unless they are open.
func (w *Workspace) drop(match func(string) bool) {
	for _, path := range w.index.Paths() {
		if w.buffers[path] == nil && match(path) {
			w.index.Remove(path)
		}
	}
}

// sourceOf outlines a text, or returns nil if that cannot be done.
func (w *Workspace) sourceOf(ctx context.Context, path string, text []byte) (*index.Source, error) {
	if project.LanguageOf(path) == "" || len(text) > outline.MaxSize {
		return nil, nil
	}
	hash := index.Hash(text)
	if b := w.buffers[path]; b != nil && b.source != nil && b.source.Hash == hash {
		return b.source, nil
	}
	if indexed := w.index.Source(path); indexed != nil && indexed.Hash == hash {
		return indexed, nil
	}
	source, err := w.reader.Parse(ctx, path, text, nil)
	if err != nil && ctx.Err() == nil {
		w.problem(&index.Refusal{Path: path, Cause: err})
		return nil, nil
	}
	return source, err
}

// text returns a file as the user sees it, or nil.
func (w *Workspace) text(path string) []byte {
	if b := w.buffers[path]; b != nil {
		return b.text
	}
	text, _, _ := index.ReadFile(path)
	return text
}

// Files lists the files under a path, or with "" all, that may have diagnostics.
func (w *Workspace) Files(under string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths := slices.DeleteFunc(w.index.Paths(), func(path string) bool { return w.index.Source(path).Role != index.OwnCode })
	paths = slices.AppendSeq(paths, maps.Keys(w.marks))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return under != "" && !project.Within(under, path) })
}

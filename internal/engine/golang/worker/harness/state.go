package harness

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// mostCells bounds a snapshot, which is compared after every plan. It is filled
// breadth first, so what is left out lies deep in a large table.
const mostCells = 4000

var (
	onceType    = reflect.TypeFor[sync.Once]()
	syncMapType = reflect.TypeFor[sync.Map]()
	// containers are the libraries whose structs hold their user's data. The
	// insides of other libraries' structs, such as locks and pools, are their own affair.
	containers = []string{"", "sync/atomic", "container/list", "container/ring", "bytes", "strings"}
)

// snapshot remembers all the memory that a variable leads to, so that it can
// tell what has changed and put that back in place.
type snapshot struct{ cells []cell }

// cell is one piece of that memory.
type cell struct {
	// field is the variable's own field under which it lies, if any.
	field string
	// isOnce marks a sync.Once, or a variable that waits for its first use, whose change is a part of loading, done late.
	isOnce  bool
	changed func() bool
	restore func()
}

// place is a value that a snapshot has yet to take in.
type place struct {
	v     reflect.Value
	field string
}

// takeSnapshot follows a variable into the structs of the given packages.
func takeSnapshot(variable reflect.Value, packages []string) snapshot {
	t := taker{packages: packages, seen: map[visited]bool{}, pending: []place{{v: variable}}}
	for ; len(t.pending) > 0 && len(t.cells) < mostCells; t.pending = t.pending[1:] {
		t.take(t.pending[0])
	}
	return t.snapshot
}

// changes returns the cells that differ from when they were taken.
func (s snapshot) changes() []cell {
	var found []cell
	for _, c := range s.cells {
		if c.changed() {
			found = append(found, c)
		}
	}
	return found
}

type taker struct {
	snapshot
	packages []string
	seen     map[visited]bool
	pending  []place
}

type visited struct {
	address unsafe.Pointer
	t       reflect.Type
}

func (t *taker) take(p place) {
	switch v := p.v; v.Kind() {
	case reflect.Struct:
		t.takeStruct(p)
	case reflect.Array:
		t.takeItems(v.Slice(0, v.Len()), p.field)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		t.cells = append(t.cells, valueCell(p))
		if !v.IsNil() {
			t.follow(v, p.field)
		}
	default:
		t.cells = append(t.cells, valueCell(p))
	}
}

// follow takes in what a reference leads to.
func (t *taker) follow(v reflect.Value, field string) {
	if v.Kind() == reflect.Interface {
		t.followCopy(v.Elem(), field)
		return
	}
	key := visited{v.UnsafePointer(), v.Type()}
	if t.seen[key] {
		return
	}
	t.seen[key] = true
	switch v.Kind() {
	case reflect.Pointer:
		t.pending = append(t.pending, place{v.Elem(), field})
	case reflect.Slice:
		t.takeItems(v.Slice(0, v.Len()), field)
	default:
		t.takeMap(addressable(v), field)
	}
}

// followCopy takes in what a value leads to that cannot itself change in place.
func (t *taker) followCopy(v reflect.Value, field string) {
	if !isFlat(v.Type()) && len(t.pending) < mostCells {
		t.pending = append(t.pending, place{addressable(v), field})
	}
}

func (t *taker) takeStruct(p place) {
	switch structType := p.v.Type(); {
	case structType == onceType, structType == timeType:
		t.cells = append(t.cells, valueCell(p))
	case structType == syncMapType:
		t.cells = append(t.cells, syncMapCell(p))
	case slices.Contains(containers, structType.PkgPath()), slices.Contains(t.packages, structType.PkgPath()):
		for i := range structType.NumField() {
			member := place{unlocked(p.v.Field(i)), p.field}
			if member.field == "" {
				member.field = structType.Field(i).Name
			}
			t.pending = append(t.pending, member)
		}
	}
}

func (t *taker) takeItems(items reflect.Value, field string) {
	if !isFlat(items.Type().Elem()) {
		for i := range min(items.Len(), mostCells) {
			t.pending = append(t.pending, place{items.Index(i), field})
		}
		return
	}
	saved := clone(items)
	size := uintptr(items.Len()) * items.Type().Elem().Size()
	t.cells = append(t.cells, cell{
		field:   field,
		changed: func() bool { return !sameMemory(items.UnsafePointer(), saved.UnsafePointer(), size) },
		restore: func() { reflect.Copy(items, saved) },
	})
}

func (t *taker) takeMap(table reflect.Value, field string) {
	var keys, values []reflect.Value
	for entry := table.MapRange(); entry.Next(); {
		keys, values = append(keys, entry.Key()), append(values, addressable(entry.Value()))
		t.followCopy(entry.Value(), field)
	}
	now := reflect.New(table.Type().Elem()).Elem()
	changed := func() bool {
		for i, key := range keys[:min(len(keys), mostCells)] {
			held := table.MapIndex(key)
			if !held.IsValid() {
				return key.Equal(key) // NaN is a key that is never found.
			}
			now.Set(held)
			if !same(now, values[i]) {
				return true
			}
		}
		return table.Len() != len(keys)
	}
	restore := func() {
		table.Clear()
		for i, key := range keys {
			table.SetMapIndex(key, values[i])
		}
	}
	t.cells = append(t.cells, cell{field: field, changed: changed, restore: restore})
}

func valueCell(p place) cell {
	saved := addressable(p.v)
	return cell{
		field: p.field, isOnce: p.v.Type() == onceType,
		changed: func() bool { return !same(p.v, saved) },
		restore: func() { p.v.Set(saved) },
	}
}

func syncMapCell(p place) cell {
	table, _ := p.v.Addr().Interface().(*sync.Map)
	saved := maps.Collect(table.Range)
	changed := func() bool {
		now := maps.Collect(table.Range)
		for key, held := range now {
			old, had := saved[key]
			if !had || !same(reflect.ValueOf(&held).Elem(), reflect.ValueOf(&old).Elem()) {
				return true
			}
		}
		return len(now) != len(saved)
	}
	restore := func() {
		table.Clear()
		for key, held := range saved {
			table.Store(key, held)
		}
	}
	return cell{field: p.field, changed: changed, restore: restore}
}

// same compares two addressable values of one type, without following what they refer to.
func same(a, b reflect.Value) bool {
	if a.Kind() == reflect.String {
		return a.String() == b.String()
	}
	return sameMemory(a.Addr().UnsafePointer(), b.Addr().UnsafePointer(), a.Type().Size())
}

func sameMemory(a, b unsafe.Pointer, size uintptr) bool {
	return bytes.Equal(unsafe.Slice((*byte)(a), size), unsafe.Slice((*byte)(b), size))
}

// isFlat reports whether a type's values lead to nothing that can change.
func isFlat(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String || t.Kind() == reflect.Func
}

// unlocked returns an addressable value that may be set, even if it is an unexported field.
func unlocked(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

// clone copies a map or a slice as maps.Clone and slices.Clone do, and returns anything else as it is.
func clone(v reflect.Value) reflect.Value {
	switch {
	case v.Kind() == reflect.Map && !v.IsNil():
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			copied.SetMapIndex(entry.Key(), entry.Value())
		}
		return copied
	case v.Kind() == reflect.Slice && !v.IsNil():
		return reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
	}
	return v
}

// packageOf returns the import path in a variable's full name.
func packageOf(name string) string { return name[:strings.LastIndex(name, ".")] }

package plan

import (
	"maps"
	"slices"
	"sync"
)

// A forest is a union-find structure over serial numbers, safe for concurrent use.
// The root of a tree is its least number, and only rows that were joined to another are in it.
type forest struct {
	mu      sync.Mutex
	members map[uint64]*member
}

type member struct {
	parent uint64
	id     string
}

func (f *forest) join(a, b Member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, row := range [...]Member{a, b} {
		if f.members[row.Serial] == nil {
			f.members[row.Serial] = &member{row.Serial, row.ID}
		}
	}
	x, y := f.root(a.Serial), f.root(b.Serial)
	f.members[max(x, y)].parent = min(x, y)
}

func (f *forest) joined(a, b uint64) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.root(a) == f.root(b)
}

// root follows the parents of serial, halving the path on its way.
func (f *forest) root(serial uint64) uint64 {
	for m := f.members[serial]; m != nil && m.parent != serial; m = f.members[serial] {
		m.parent = f.members[m.parent].parent
		serial = m.parent
	}
	return serial
}

// groups returns the ids of each tree.
func (f *forest) groups() (groups [][]string) {
	place := make(map[uint64]int)
	for _, serial := range slices.Sorted(maps.Keys(f.members)) {
		root := f.root(serial)
		if root == serial {
			place[root], groups = len(groups), append(groups, nil)
		}
		groups[place[root]] = append(groups[place[root]], f.members[serial].id)
	}
	return groups
}

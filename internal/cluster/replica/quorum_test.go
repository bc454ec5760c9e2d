package replica

import (
	"strings"
	"testing"
)

func TestEveryReadQuorumMeetsEveryWriteQuorum(t *testing.T) {
	const names = "abcde"
	among := func(set int) func(string) bool {
		return func(node string) bool { return set>>strings.Index(names, node)&1 == 1 }
	}
	for size := 1; size <= len(names); size++ {
		c := Config{Members: strings.Split(names[:size], "")}
		all := 1<<size - 1
		for readers := range all + 1 {
			if missed := c.CanWrite(among(all &^ readers)); c.CanRead(among(readers)) == missed {
				t.Errorf("of %d, the set %b can read: %v; and the others can write: %v", size, readers, !missed, missed)
			}
		}
	}
}

func TestARollProvesOnlyWhatItCan(t *testing.T) {
	old, moving, next := Config{Members: []string{"a", "b", "c"}}, Config{Members: []string{"a", "b", "c"}, Moving: true}, Config{Members: []string{"a", "d", "e"}}
	at := func(position uint64, c Config) State {
		return State{Head: Head{Position: position, Config: c}, Ready: true}
	}
	diverged := State{Head: Head{Position: 9, Config: old}, Diverged: true}
	for what, c := range map[string]struct {
		roll        Roll
		floor, held uint64 // 0 if there is none
	}{
		"nobody":               {},
		"one member":           {roll: Roll{"a": at(5, old)}},
		"a quorum":             {Roll{"a": at(5, old), "b": at(7, old)}, 7, 5},
		"a wiped member":       {roll: Roll{"a": at(5, old), "b": {}}},
		"a quorum beside it":   {Roll{"a": at(5, old), "b": {}, "c": at(6, old)}, 6, 0},
		"one that is no part":  {roll: Roll{"a": at(5, old), "d": at(5, old)}},
		"a loss of no account": {Roll{"a": diverged, "b": at(7, old), "c": at(6, old)}, 7, 6},
		"a loss that counts":   {roll: Roll{"a": diverged, "b": diverged, "c": at(6, old)}},
		"a move":               {Roll{"b": at(7, old), "c": at(8, moving)}, 0, 7},
		"the old members":      {roll: Roll{"a": at(9, next), "b": at(7, old), "c": at(8, moving)}},
	} {
		floor, ok := c.roll.Floor()
		if held, _ := c.roll.Held(); ok != (c.floor > 0) || ok && floor != c.floor || held != c.held {
			t.Errorf("%s: the floor is %d, %v, and %d is held", what, floor, ok, held)
		}
	}
}

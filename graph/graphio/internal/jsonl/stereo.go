package jsonl

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/simdb/internal/graph/molecule"
)

// A stereo is molecule.Stereo, with the attachments. A molecule that has none, not
// even an empty one, was exported before its stereo was known.
type stereo struct {
	Absolute    bool         `json:"absolute,omitzero"`
	Centres     []centre     `json:"centres,omitempty"`
	Marks       []mark       `json:"marks,omitempty"`
	Groups      []group      `json:"groups,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
}

type centre struct {
	Atom      int32 `json:"atom"`
	Clockwise bool  `json:"clockwise"`
}

type mark struct {
	Bond int32  `json:"bond"`
	Mark string `json:"mark"`
}

type group struct {
	Kind  string  `json:"kind"`
	Atoms []int32 `json:"atoms"`
}

type attachment struct {
	Bond  int32   `json:"bond"`
	Atoms []int32 `json:"atoms"`
	Any   bool    `json:"any,omitzero"`
}

var (
	markNames  = [molecule.NumMarks]string{molecule.Up: "up", molecule.Down: "down", molecule.Either: "either", molecule.Cis: "cis", molecule.Trans: "trans"}
	groupNames = [molecule.NumGroupKinds]string{molecule.Abs: "abs", molecule.And: "and", molecule.Or: "or"}
)

func appendStereo(b []byte, m *molecule.Molecule) []byte {
	s := stereo{Absolute: m.Absolute}
	for _, c := range m.Centres {
		s.Centres = append(s.Centres, centre(c))
	}
	for _, b := range m.Marks {
		s.Marks = append(s.Marks, mark{b.Bond, markNames[b.Mark]})
	}
	for _, g := range m.Groups {
		s.Groups = append(s.Groups, group{groupNames[g.Kind], g.Atoms})
	}
	for _, a := range m.Attachments {
		s.Attachments = append(s.Attachments, attachment(a))
	}
	text, _ := json.Marshal(s) // which has nothing that can fail
	return append(b, text...)
}

func (s *stereo) applyTo(m *molecule.Molecule) error {
	var unknown error
	index := func(names []string, name string) int {
		i := slices.Index(names, name)
		if i < 0 {
			unknown = fmt.Errorf("the stereo has %q where one of %q should be", name, names)
		}
		return i
	}
	m.Known, m.Absolute = true, s.Absolute
	for _, c := range s.Centres {
		m.Centres = append(m.Centres, molecule.Centre(c))
	}
	for _, b := range s.Marks {
		m.Marks = append(m.Marks, molecule.BondMark{Bond: b.Bond, Mark: molecule.Mark(index(markNames[:], b.Mark))})
	}
	for _, g := range s.Groups {
		m.Groups = append(m.Groups, molecule.Group{Kind: molecule.GroupKind(index(groupNames[:], g.Kind)), Atoms: g.Atoms})
	}
	for _, a := range s.Attachments {
		m.Attachments = append(m.Attachments, molecule.Attachment(a))
	}
	return cmp.Or(unknown, m.ValidateStereo())
}

package source

import (
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/internal/graph/molecule"
)

var goldenMolecules = map[string]*molecule.Molecule{
	"\x01\x00\x00": {},
	"\x01\x03\x02" + "\x0c\x0c\x10" + "\x00\x01": {
		Atoms: []molecule.Atom{{Element: molecule.C}, {Element: molecule.C}, {Element: molecule.O}},
		Bonds: []molecule.Bond{{U: 0, V: 1}, {U: 1, V: 2, Order: molecule.Double}},
	},
	"\x01\x02\x01" + "\x0f\x0f\x01\x02\x0f\x02" + "\x01\x10\x02R1" + "\x2d\x01" + "\x05\x05" + "\x1e\x31" + "\x00\x02": {
		Atoms: []molecule.Atom{
			{Element: molecule.N, Charge: -1, Counted: true, Hydrogens: 2, Isotope: 15, Radical: 2, Position: [3]int64{1_500_000, 0, 0}},
			{Symbol: "R1", Position: [3]int64{-1_000_000, 0, 100_000}},
		},
		Bonds: []molecule.Bond{{U: 1, V: 0, Order: molecule.Dative}},
	},
	"\x03\x00" + "\x00\x00": {Stereo: molecule.Stereo{Known: true}},
	"\x03\x1f" + "\x01\x03" + "\x01\x04" + "\x01\x02\x01\x01" + "\x01\x01\x02\x00\x01" + "\x02\x01" + "\x0c\x0c" + "\x00": {
		Atoms: []molecule.Atom{{Element: molecule.C}, {Element: molecule.C}},
		Bonds: []molecule.Bond{{U: 0, V: 1}},
		Stereo: molecule.Stereo{
			Known: true, Absolute: true,
			Centres: []molecule.Centre{{Atom: 1, Clockwise: true}},
			Marks:   []molecule.BondMark{{Mark: molecule.Trans}},
			Groups:  []molecule.Group{{Kind: molecule.Or, Atoms: []int32{1}}},
		},
		Attachments: []molecule.Attachment{{Atoms: []int32{0, 1}, Any: true}},
	},
}

// goldenNetworks have two nodes each.
var goldenNetworks = map[string]Network{
	"":                                      {},
	"\x02\x02\x08\x00":                      {IDs: []string{"7", "8"}},
	"\x02\x02\x00\x0207\x018\x00":           {IDs: []string{"07", "8"}},
	"\x02\x00\x02\x01\x01\x01x\x01\x02\x00": {Edges: []Edge{{1, 0, "x", true}, {1, 1, "", false}}},
}

func same(a, b *molecule.Molecule) bool {
	return slices.Equal(a.Atoms, b.Atoms) && slices.Equal(a.Bonds, b.Bonds) && reflect.DeepEqual(a.Stereo, b.Stereo) && reflect.DeepEqual(a.Attachments, b.Attachments)
}

func TestGolden(t *testing.T) {
	for want, m := range goldenMolecules {
		back, err := DecodeMolecule([]byte(want))
		if got := EncodeMolecule(m); string(got) != want || err != nil || !same(back, m) {
			t.Errorf("got %q, want %q; decoded %v %v, %v", got, want, back.Atoms, back.Bonds, err)
		}
	}
	for want, n := range goldenNetworks {
		back, err := DecodeNetwork([]byte(want), 2)
		if got := n.Encode(); string(got) != want || err != nil || !reflect.DeepEqual(back, n) {
			t.Errorf("got %q, want %q; decoded %v, %v", got, want, back, err)
		}
	}
	if got := (Network{IDs: []string{"0", "1"}}).Encode(); got != nil {
		t.Errorf("nodes numbered from 0 cost %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	for data := range goldenMolecules {
		f.Add([]byte(data), uint8(0))
	}
	for data := range goldenNetworks {
		f.Add([]byte(data), uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, nodes uint8) {
		if m, err := DecodeMolecule(data); err == nil {
			m.Valence() // any molecule that decodes is safe to analyse
			if back, err := DecodeMolecule(EncodeMolecule(m)); err != nil || !same(back, m) {
				t.Errorf("%v %v does not survive its encoding: %v", m.Atoms, m.Bonds, err)
			}
		}
		if n, err := DecodeNetwork(data, int(nodes)); err == nil {
			if back, err := DecodeNetwork(n.Encode(), int(nodes)); err != nil || !slices.Equal(back.Edges, n.Edges) {
				t.Errorf("%v does not survive its encoding: %v", n, err)
			}
		}
	})
}

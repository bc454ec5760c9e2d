package segment

import (
	"bytes"
	"errors"
	"maps"
	"testing"
)

func TestAnInterimSegmentMakesTheFingerprintsThatOthersStore(t *testing.T) {
	source := pages{}
	var found [2][]byte
	for i, interim := range []bool{false, true} {
		root := source.write(t, uint64(i), func(w *Writer) error { w.Interim = interim; return w.Add(t.Context(), randomRun(1, 600)) })
		r := Reader{source, NewCache(1 << 20)}
		summaries, err := r.Summaries(root)
		if err != nil || (summaries.Len() == 0) != interim {
			t.Fatalf("the root has the summaries %v, %v", summaries, err)
		}
		err = r.Directories(root, func(d *Directory) error {
			for b := range d.Blocks {
				slices, err := r.Fingerprints(&d.Blocks[b], !interim)
				if found[i] = append(found[i], slices...); err != nil {
					return err
				}
			}
			return nil
		})
		if _, unsound := readAll(r, root); err != nil || unsound != nil {
			t.Fatal(err, unsound)
		}
	}
	if len(found[0]) == 0 || !bytes.Equal(found[0], found[1]) {
		t.Error("the fingerprints differ")
	}
}

func TestVerifyFindsAWrongBitOfTheScreen(t *testing.T) {
	sound, tried := pages{}, 0
	sound.write(t, 1, func(w *Writer) error { return w.Add(t.Context(), randomRun(1, 300)) })
	for key, page := range sound {
		if k := kind(key[1] >> 24 & 0xff); k == fingerprintsPage || k == summariesPage {
			source := maps.Clone(sound)
			source[key], tried = bytes.Clone(page), tried+1
			source[key][7] ^= 1
			if _, err := readAll(Reader{Source: source}, Root(1, 300)); !errors.Is(err, ErrMalformed) {
				t.Errorf("damage to page %x gives %v", key[1], err)
			}
		}
	}
	if tried < 3 {
		t.Errorf("the screen has only %d pages", tried)
	}
}

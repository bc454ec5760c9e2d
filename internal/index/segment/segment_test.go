package segment

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"example.com/simdb/internal/index/sketch"
	"example.com/simdb/internal/testing/graphtest"
)

// pages is a Source.
type pages map[[2]uint64][]byte

func (p pages) Page(segment, number uint64, use func([]byte) error) (bool, error) {
	page, found := p[[2]uint64{segment, number}]
	if !found {
		return false, nil
	}
	return true, use(page)
}

func (p pages) write(t testing.TB, segment uint64, fill func(*Writer) error) *Group {
	t.Helper()
	var last uint64
	w := NewWriter(2, func(number uint64, page []byte) error {
		if number < last {
			return fmt.Errorf("page %x follows %x", number, last)
		}
		p[[2]uint64{segment, number}], last = page, number
		return nil
	})
	err := fill(w)
	rows, closeErr := w.Close()
	if err := cmp.Or(err, closeErr); err != nil {
		t.Fatal(err)
	}
	return Root(segment, rows)
}

func randomRun(first uint64, n int) *Run {
	r, run := graphtest.Rand(first), new(Run)
	var x Indexer
	for serial := first; len(run.Rows) < n; serial++ {
		row, s := x.Index(serial, fmt.Sprint("g", serial), graphtest.Random(r, []int{5, 5, 6, r.IntN(30)}[r.IntN(4)]))
		if row.Embedding = []byte{byte(serial)}; r.IntN(500) == 0 {
			row.Embedding = bytes.Repeat(row.Embedding, blockBytes)
		}
		run.Add(row, &s)
	}
	return run
}

type wholeRow struct {
	Row
	sketch.Sketch
}

func (r *Run) into(rows map[uint64]wholeRow) {
	for i, row := range r.Rows {
		rows[row.Serial] = wholeRow{row, *r.Sketches.At(i)}
	}
}

func readAll(r Reader, root *Group) (map[uint64]wholeRow, error) {
	rows := make(map[uint64]wholeRow)
	return rows, r.Verify(root, func(run *Run) error { run.into(rows); return nil })
}

func TestSegmentsAndTheirMergeHoldTheirRows(t *testing.T) {
	source, want := pages{}, make(map[uint64]wholeRow)
	var roots []*Group
	for i, n := range []int{1, 300, 7000} {
		run := randomRun(uint64(i)<<40+1, n)
		run.into(want)
		roots = append(roots, source.write(t, uint64(i), func(w *Writer) error { return w.Add(t.Context(), run) }))
	}
	keep := func(serial uint64) bool { return serial%7 != 0 }
	maps.DeleteFunc(want, func(serial uint64, _ wholeRow) bool { return !keep(serial) })
	merged := source.write(t, 9, func(w *Writer) error { return w.Merge(t.Context(), Reader{Source: source}, roots, 10, keep) })

	const capacity = 100 << 10
	cache := NewCache(capacity)
	for range 2 {
		if got, err := readAll(Reader{source, cache}, merged); err != nil || merged.Rows != len(want) || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %d rows, %v; want the %d that were kept", len(got), err, len(want))
		}
		if size := cache.Size(); size == 0 || size > capacity {
			t.Errorf("a cache of %d bytes holds %d", capacity, size)
		}
	}
}

func TestCachedPagesAreNotReadAgain(t *testing.T) {
	source := pages{}
	root := source.write(t, 1, func(w *Writer) error { return w.Add(t.Context(), randomRun(1, 600)) })
	r := Reader{source, NewCache(1 << 30)}
	want, _ := readAll(r, root)
	clear(source)
	if got, err := readAll(r, root); err != nil || len(got) != 600 || !reflect.DeepEqual(got, want) {
		t.Errorf("read %d rows, %v", len(got), err)
	}
	if _, err := readAll(r, Root(1, 600)); !errors.Is(err, ErrMalformed) {
		t.Errorf("a segment without pages gives %v", err)
	}
}

// A page with any bytes is refused, or gives as many rows as the segment has.
func FuzzPages(f *testing.F) {
	sound := pages{}
	sound.write(f, 1, func(w *Writer) error { return w.Add(f.Context(), randomRun(1, 5)) })
	keys := slices.SortedFunc(maps.Keys(sound), func(a, b [2]uint64) int { return cmp.Compare(a[1], b[1]) })
	for i, key := range keys {
		f.Add(uint8(i), sound[key])
		f.Add(uint8(i), sound[key][:len(sound[key])-1])
	}
	f.Fuzz(func(t *testing.T, which uint8, page []byte) {
		source, rows := maps.Clone(sound), 0
		source[keys[int(which)%len(keys)]] = page
		err := Reader{Source: source}.Verify(Root(1, 5), func(run *Run) error {
			for _, row := range run.Rows {
				if _, err := row.Graph(); err != nil {
					return err
				}
				rows++
			}
			return nil
		})
		if err == nil && rows != 5 || err != nil && !errors.Is(err, ErrMalformed) {
			t.Fatalf("%d rows, %v", rows, err)
		}
	})
}

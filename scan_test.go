package simdb_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/fields"
	"example.com/simdb/internal/testing/graphtest"
)

// Some values are in columns and some are not: long or ambiguous ones, and those of the latest records.
func TestSortedPagesAreThoseOfASortedList(t *testing.T) {
	r, records := graphtest.Rand(1), randomRecords(300)
	values := []string{"", "-3", "2", "2.0", "10", "1e3", "1,250", "7,5", "a", "B", strings.Repeat("long", 200)}
	for _, record := range records {
		if i := r.IntN(len(values) + 2); i < len(values) {
			record.Props["v"] = values[i]
		}
	}
	db := openWith(t, records[:295]...)
	must(t, db.Put(t.Context(), records[295:]...))
	must(t, db.Delete(t.Context(), records[0].ID, records[299].ID))
	records = records[1:299]
	merged := simdb.Merge(openWith(t, records[:100]...), openWith(t), openWith(t, records[100:]...))

	for range 60 {
		o := simdb.ScanOptions{Sort: []string{"", "v", "v", "id", "nodes"}[r.IntN(5)], Offset: r.IntN(2) * r.IntN(320), Limit: r.IntN(40)}
		o.Descending = o.Sort != "" && r.IntN(2) == 0
		list := slices.Clone(records)
		if r.IntN(2) == 0 {
			o.Where, list = "nodes > 4", slices.DeleteFunc(list, func(r graph.Record) bool { return r.Graph.NumNodes() <= 4 })
		}
		order := fields.Order{Field: o.Sort, Descending: o.Descending}
		slices.SortStableFunc(list, func(a, b graph.Record) int { return order.Compare(order.KeyOf(a), order.KeyOf(b)) })
		var want []string
		if o.Limit > 0 {
			want, list = []string{fmt.Sprint(len(list))}, list[:min(o.Offset+o.Limit, len(list))]
		}
		for _, record := range list[min(o.Offset, len(list)):] {
			want = append(want, record.ID)
		}
		for _, s := range []simdb.Searcher{db, merged} {
			var got []string
			for _, row := range ask(t, s, simdb.Request{Scan: &o}) {
				if row.Count != nil {
					got = append(got, fmt.Sprint(*row.Count))
				} else {
					got = append(got, row.Record.ID)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%T under %+v has\n%v, want\n%v", s, o, got, want)
			}
		}
	}
	for _, s := range []simdb.Searcher{db, merged} {
		_, err := answer(t.Context(), s, simdb.Request{Scan: &simdb.ScanOptions{Sort: "w"}})
		if bad, ok := errors.AsType[*simdb.FilterError](err); !ok || bad.Field != "w" {
			t.Errorf("%T sorts by a field that no record has, with the error %v", s, err)
		}
	}
	sample := ask(t, db, simdb.Request{Scan: &simdb.ScanOptions{Sample: 30}})
	if place := slices.IndexFunc(records, func(r graph.Record) bool { return r.ID == sample[len(sample)-1].Record.ID }); len(sample) != 30 || place < 200 {
		t.Errorf("a sample has %d records, and ends at %d", len(sample), place)
	}
}

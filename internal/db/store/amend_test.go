package store_test

import (
	"errors"
	"reflect"
	"testing"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
)

func TestAmend(t *testing.T) {
	s, err := store.Open(t.TempDir(), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	water, _ := graph.New([]string{"O"}, nil)
	methane, _ := graph.New([]string{"C"}, nil)
	versions := []graph.Record{
		{ID: "a", Graph: water, Source: []byte("first")},
		{ID: "a", Graph: water, Props: map[string]string{"x": "1"}, Source: []byte("second")},
		{ID: "a", Graph: water, Props: map[string]string{"y": "2"}},
		{ID: "a", Graph: water, Source: []byte("last")},
	}
	sees := func(b *store.Batch, want graph.Record) {
		t.Helper()
		if got, ok := b.Record("a", store.AllFields); !ok || !reflect.DeepEqual(got, want) {
			t.Fatalf("the batch has %v, want %v (%v)", got, want, b.Err())
		}
	}
	for i, r := range versions {
		b := s.NewBatch()
		if i == 0 {
			b.Put("a", store.NewContent(r), nil)
		} else {
			sees(b, versions[i-1])
			b.Amend("a", store.NewContent(r))
		}
		sees(b, r)
		if err := b.Commit(); err != nil {
			t.Fatal(err)
		}
		s := s.Snapshot()
		if got, err := s.Record(1, store.AllFields); err != nil || !reflect.DeepEqual(got, r) {
			t.Errorf("serial 1 holds %v, want %v (%v)", got, r, err)
		}
		if err := s.Check(t.Context(), func(problem string) { t.Error(problem) }); err != nil {
			t.Error(err)
		}
		s.Close()
	}

	b := s.NewBatch()
	if b.Amend("a", store.NewContent(graph.Record{Graph: methane})); b.Commit() == nil {
		t.Error("a record was amended to another graph")
	}
	b = s.NewBatch()
	b.Delete("a")
	if _, ok := b.Record("a", store.AllFields); ok {
		t.Error("a deleted record can be read")
	}
	b.Amend("a", store.NewContent(versions[0]))
	if err := b.Commit(); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("amending a deleted record: %v", err)
	}
}

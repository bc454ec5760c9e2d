// Package db is plumbing: the store of simdb, with index entries, embeddings and
// models as bytes that the caller must keep true. It stays for the programs that
// use it, and gains nothing new. Use package simdb.
package db

import (
	"context"
	"errors"
	"log/slog"

	"example.com/simdb/graph"
	"example.com/simdb/internal/db/store"
)

// The errors of a store. Package simdb has the same values under the same names.
var (
	ErrNotFound    = store.ErrNotFound
	ErrNotDatabase = store.ErrNotDatabase
	ErrNewerFormat = store.ErrNewerFormat
	ErrLocked      = store.ErrLocked
	ErrReadOnly    = store.ErrReadOnly
	ErrCorrupt     = store.ErrCorrupt
	ErrIO          = store.ErrIO
)

// Options say how to open a store. The zero value opens it for writing, and
// creates it if the folder is empty or absent.
type Options struct {
	ReadOnly  bool
	MustExist bool
	Logger    *slog.Logger
}

// A Store is an open database folder. Snapshots may be read from any number of
// goroutines, but there may be only one [Batch] at a time.
type Store struct{ store *store.Store }

// Open opens the store in a folder.
func Open(path string, opts Options) (*Store, error) {
	s, err := store.Open(path, store.Options{ReadOnly: opts.ReadOnly, MustExist: opts.MustExist, Logger: opts.Logger})
	if err != nil {
		return nil, err
	}
	if !opts.ReadOnly {
		if err := unseal(s); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return &Store{s}, nil
}

// NewBatch starts a batch.
func (s *Store) NewBatch() *Batch { return &Batch{s.store.NewBatch()} }

// Snapshot returns the state after the last commit.
func (s *Store) Snapshot() *Snapshot { return &Snapshot{s.store.Snapshot()} }

// Reclaim frees the space of the embeddings of the generations before the given one.
func (s *Store) Reclaim(ctx context.Context, generation uint64) error {
	return s.store.Reclaim(ctx, generation)
}

// DiskBytes returns the size of the store's files.
func (s *Store) DiskBytes() int64 { return s.store.DiskBytes() }

// Close closes the store, after all its snapshots have been closed.
func (s *Store) Close() error { return s.store.Close() }

// Meta is what a store knows of itself.
type Meta struct {
	NextSerial                  uint64
	Graphs, Nodes, Edges, Pairs int
	Generation                  uint64 // of the model, or 0 if there is none
	OwnPairs                    bool   // only training has labelled pairs, and so it may label more
	Settings                    Settings
}

// Settings say how the stored graphs were read and indexed.
type Settings struct {
	NormalForm, WLFormat int
	NodeLabel, EdgeLabel string
	AsDrawn              bool
}

func metaOf(m store.Meta) Meta {
	s := m.Settings
	return Meta{m.NextSerial, m.Graphs, m.Nodes, m.Edges, m.Pairs, m.Generation, m.OwnPairs,
		Settings{s.NormalForm, s.WLFormat, s.NodeLabel, s.EdgeLabel, s.AsDrawn}}
}

// Content is a record without its id, ready to be stored.
type Content struct{ content store.Content }

// NewContent encodes all of r but its id.
func NewContent(r graph.Record) Content { return Content{store.NewContent(r)} }

// Digest returns a hash of the graph, the properties and the source.
func (c Content) Digest() uint64 { return c.content.Digest() }

// Fields choose the parts of a record to read, beside its id.
type Fields uint8

// The parts of a record.
const (
	GraphField  = Fields(store.GraphField)
	PropsField  = Fields(store.PropsField)
	SourceField = Fields(store.SourceField)
	AllFields   = Fields(store.AllFields)
)

// A Ref is what a store keeps under an id.
type Ref struct {
	Serial       uint64 // 0 if the id is free
	Nodes, Edges int
	Digest       uint64
}

// A Stored record is one with its serial number.
type Stored struct {
	Serial uint64
	graph.Record
}

// A Pair is a [graph.Pair] whose graphs are named by serial number.
type Pair struct {
	A, B         uint64
	Kind         graph.PairKind
	Lower, Upper float64
	Computed     bool
}

package simdb

import (
	"context"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/encoder/network"
)

// Stats describe a database.
type Stats struct {
	Graphs, Nodes, Edges int
	Pairs                int
	DiskBytes            int64
	Model                *ModelStats // nil if none has been trained
}

// ModelStats describe the live model.
type ModelStats struct {
	Generation     int // 1 for the first model of the database
	Architecture   encoder.Architecture
	Kind           graph.PairKind // of the pairs that it learned from
	EmbeddingBytes int
	Costs          string // that it was trained for, as similarity.ParseCosts reads them
	FastOnly       bool   // training did not show that it helps a refined search, which so goes without it
	Checksum       string // of its file, in hexadecimal: the same in all databases that have this model

	// Unembedded says that the budget of its training was too short to embed every graph. A Fast
	// search then embeds its own candidates, which is slower, until [CheckOptions.Rebuild] has stored them all.
	Unembedded bool
}

// ReplicaStats describe one copy of a shard of a cluster.
type ReplicaStats struct {
	Shard, Node string
	State       string // "serving", "read-only", "no quorum", "catching up", "moving", "diverged" or "down"
	Graphs      int
	Lag         int // in entries of the shard's log, behind the furthest replica
}

// Stats returns the counts of the database, without reading its graphs.
func (d *DB) Stats(ctx context.Context) (*Stats, error) {
	var stats *Stats
	err := d.read(ctx, func(ctx context.Context, s *state) error {
		model, err := s.model()
		if err != nil {
			return err
		}
		m := s.Meta()
		stats = &Stats{Graphs: m.Graphs, Nodes: m.Nodes, Edges: m.Edges, Pairs: m.Pairs, DiskBytes: d.store.DiskBytes()}
		if model != nil {
			file, err := s.Model()
			if err != nil {
				return err
			}
			stats.Model = &ModelStats{int(m.Generation), model.Architecture(), model.Kind(), model.EmbeddingSize(), model.Costs(), (*network.Handle)(model).Model().Unhelpful, network.Checksum(file), m.Unembedded}
		}
		return nil
	})
	return stats, err
}

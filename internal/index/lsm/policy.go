package lsm

import "example.com/simdb/internal/db/store"

// A Policy says when to seal, merge and vacuum.
type Policy struct {
	// Records are sealed SealRows at a time while they come, and when they have
	// stopped coming if there are LeastRows. Large graphs count as several.
	SealRows, LeastRows uint64
	// A segment is merged with the later ones once they have FanIn-1 times its rows.
	FanIn int
	// The rounds of k-means. Most of what is sealed is soon merged.
	SealRounds, MergeRounds int
	// A merge holds MergeBlocks in memory, or half as many if they have embeddings.
	MergeBlocks int
	// Space is freed once a record in five has been deleted, but while writes
	// come only if there are LeastDeleted.
	LeastDeleted uint64
}

// DefaultPolicy writes a row three times on the way to twenty million.
func DefaultPolicy() Policy {
	return Policy{SealRows: 1 << 16, LeastRows: 256, FanIn: 16, SealRounds: 1, MergeRounds: 4, MergeBlocks: 3072, LeastDeleted: 1024}
}

// unsealed returns the records that are in no segment, as so many small graphs.
func unsealed(meta store.Meta, m *store.Manifest) uint64 {
	const small = 64 // nodes and edges
	size := max((meta.Nodes+meta.Edges)/max(meta.Graphs, 1), small)
	return (meta.NextSerial - min(max(m.Sealed, 1), meta.NextSerial)) * uint64(size) / small
}

func (p *Policy) sealDue(meta store.Meta, m *store.Manifest, settle bool) bool {
	return unsealed(meta, m) >= p.SealRows || settle && unsealed(meta, m) >= p.LeastRows
}

func (p *Policy) vacuumDue(meta store.Meta, m *store.Manifest, settle bool) bool {
	deleted := meta.Deleted() - min(m.Vacuumed, meta.Deleted())
	return deleted > uint64(meta.Graphs)/4 && (settle || deleted >= p.LeastDeleted)
}

// mergeFrom returns the place of the first segment to merge with all later ones, or -1.
//
// One segment is searched sooner than two of half its size. So once a load of
// some rows has ended, it is worth merging whatever costs a few times as much.
func (p *Policy) mergeFrom(segments []store.Segment, loaded int) int {
	from, later := -1, 0
	for i := len(segments) - 1; i >= 0; i-- {
		rows := segments[i].Rows
		if later >= (p.FanIn-1)*rows || later > rows/4 && rows <= p.FanIn*loaded {
			from = i
		}
		later += rows
	}
	return from
}

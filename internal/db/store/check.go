package store

import (
	"context"
	"fmt"

	"example.com/simdb/graph"
)

// Check reads the whole snapshot and calls problem for each way in which its
// ids, records, sources, pairs, columns and counts disagree, and for each index
// entry or embedding without a record. It does not look into entries and
// embeddings. It returns an error only if it could not finish.
func (s *Snapshot) Check(ctx context.Context, problem func(string)) error {
	c := checker{Snapshot: s, ctx: ctx, refs: make(map[uint64]checkedRef), problem: problem}
	for _, step := range []func() error{c.records, c.ids, c.strays, c.pairs, c.columns} {
		if err := step(); err != nil {
			return err
		}
	}
	if m := s.meta; c.counted != (Meta{Graphs: m.Graphs, Nodes: m.Nodes, Edges: m.Edges, Pairs: m.Pairs}) {
		c.report("the header counts %d graphs, %d nodes, %d edges and %d pairs, but there are %d, %d, %d and %d",
			m.Graphs, m.Nodes, m.Edges, m.Pairs, c.counted.Graphs, c.counted.Nodes, c.counted.Edges, c.counted.Pairs)
	}
	return nil
}

type checker struct {
	*Snapshot
	ctx     context.Context
	problem func(string)
	refs    map[uint64]checkedRef // what each record's id should lead to
	counted Meta
}

type checkedRef struct {
	Ref
	id string
}

func (c *checker) report(format string, args ...any) { c.problem(fmt.Sprintf(format, args...)) }

func (c *checker) has(serial uint64) bool { return c.refs[serial].Serial != 0 }

func (c *checker) records() error {
	for r, err := range c.Records(0, AllFields) {
		if err != nil {
			return err
		}
		content := NewContent(r.Record)
		c.refs[r.Serial] = checkedRef{Ref{r.Serial, content.nodes, content.edges, content.digest}, r.ID}
		c.counted.Graphs++
		c.counted.Nodes += content.nodes
		c.counted.Edges += content.edges
		if r.Serial >= c.meta.NextSerial {
			c.report("graph %q has a serial number that was never given out", r.ID)
		}
		if err := c.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) ids() error {
	found := 0
	err := scanFamily(c.pebble, idFamily, func(k, value []byte) error {
		got := checkedRef{id: string(k[1:])}
		if got.decode(value) != nil || got != c.refs[got.Serial] {
			c.report("the id %q does not match its record", got.id)
		}
		found++
		return c.ctx.Err()
	})
	if err == nil && found != len(c.refs) {
		c.report("there are %d ids for %d records", found, len(c.refs))
	}
	return err
}

func (c *checker) strays() error {
	for _, family := range []struct {
		what     string
		from, to []byte
	}{
		{"source", key(sourceFamily), key(sourceFamily + 1)},
		{"WL index entry", key(entryFamily), key(entryFamily + 1)},
		{"embedding", key(embeddingFamily, c.meta.Generation), key(embeddingFamily, c.meta.Generation+1)},
	} {
		err := scan(c.pebble, family.from, family.to, func(k, _ []byte) error {
			if !c.has(lastNumber(k)) {
				c.report("%s %d has no record", family.what, lastNumber(k))
			}
			return c.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pairs checks that each pair has a valid value under one order of its graphs
// and an empty key under the other.
func (c *checker) pairs() error {
	return scanFamily(c.pebble, pairFamily, func(k, value []byte) error {
		p := pairOfKey(k)
		named := graph.Pair{A: c.refs[p.A].id, B: c.refs[p.B].id}
		if !c.has(p.A) || !c.has(p.B) {
			c.report("the pair of records %d and %d has lost a graph", p.A, p.B)
			return nil
		}
		mirrored := false
		_, err := get(c.pebble, key(pairFamily, p.B, p.A), func(other []byte) error {
			mirrored = (len(other) == 0) != (len(value) == 0)
			return nil
		})
		if err != nil {
			return err
		}
		if !mirrored {
			c.report("the pair of %q and %q is stored from one side only", named.A, named.B)
		}
		if len(value) > 0 {
			c.counted.Pairs++
			if err = p.decode(value); err == nil {
				named.Kind, named.Lower, named.Upper = p.Kind, p.Lower, p.Upper
				err = named.Validate()
			}
			if err != nil {
				c.report("the pair of %q and %q: %v", named.A, named.B, err)
			}
		}
		return c.ctx.Err()
	})
}

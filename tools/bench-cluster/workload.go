//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// A history is what the clients of a cluster have been told, and so what each answer must and must not have.
// No id is stored twice, so a write whose fate is not known leaves only its own records in doubt.
type history struct {
	mu      sync.Mutex
	clock   int // counts the starts and ends of requests
	records []*fate
	byID    map[string]*fate
	// Each change of a counter adds 1, on the condition that it has the version that was read.
	counters map[string]*counter

	writes, reads, failures int
	broken                  []string // promises
}

// A fate has the times at which a record was acknowledged, and its deletion was sent and acknowledged; or 0.
type fate struct {
	id                        string
	length                    int // of its chain of atoms
	stored, deleting, deleted int
}

type counter struct{ sure, doubtful int }

const (
	lengths    = 6
	mostStored = 150
)

func chain(id string, length int) graph.Record {
	r, _ := graphio.ParseSMILES("S"+strings.Repeat("C", length)+"P", nil) // which is sound
	r.ID, r.Props = id, map[string]string{"length": strconv.Itoa(length)}
	return r
}

// note runs body as the only one, at the next time.
func (h *history) note(body func(now int)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clock++
	body(h.clock)
}

func (h *history) breach(format string, args ...any) {
	h.broken = append(h.broken, time.Now().Format(time.TimeOnly)+" "+fmt.Sprintf(format, args...))
}

// A client writes or reads at one node.
type client struct {
	*history
	*node
	random *rand.Rand
}

// write makes one, and returns its error if its fate is not known.
func (c client) write(ctx context.Context) error {
	var live []*fate
	c.note(func(int) {
		for _, f := range c.records {
			if f.stored > 0 && f.deleting == 0 {
				live = append(live, f)
			}
		}
	})
	switch dice := c.random.IntN(4); {
	case dice == 0:
		return c.count(ctx)
	case len(live) > mostStored || dice == 1 && len(live) > 0:
		return c.delete(ctx, live[c.random.IntN(len(live))])
	}
	return c.put(ctx)
}

// put stores a few records, which are mostly in several shards, by a put or by a load.
func (c client) put(ctx context.Context) error {
	var fates []*fate
	var records []graph.Record
	table := "id,smiles,length\n"
	c.note(func(int) {
		for range 3 {
			f := &fate{id: fmt.Sprint("r", len(c.records)), length: c.random.IntN(lengths)}
			c.records, c.byID[f.id], fates = append(c.records, f), f, append(fates, f)
			records, table = append(records, chain(f.id, f.length)), table+fmt.Sprintf("%s,S%sP,%d\n", f.id, strings.Repeat("C", f.length), f.length)
		}
	})
	r := simdb.Request{Put: records}
	if c.random.IntN(4) == 0 {
		r = simdb.Request{Load: &simdb.LoadRequest{Name: "some.csv"}, Upload: strings.NewReader(table)}
	}
	rows, err := ask(ctx, c, r)
	c.note(func(now int) {
		if err == nil && r.Load != nil && rows[len(rows)-1].Load.Stored != len(records) {
			c.breach("a load of new records has the report %+v", rows[len(rows)-1].Load)
		}
		for i := 0; i < len(fates) && err == nil; i++ {
			fates[i].stored = now
		}
	})
	return err
}

func (c client) delete(ctx context.Context, f *fate) error {
	taken := false
	c.note(func(now int) {
		if taken = f.deleting > 0; !taken {
			f.deleting = now
		}
	})
	if taken {
		return c.put(ctx)
	}
	_, err := ask(ctx, c, simdb.Request{Delete: []string{f.id}})
	c.note(func(now int) {
		if err == nil {
			f.deleted = now
		} else if errors.Is(err, simdb.ErrNotFound) {
			c.breach("%s was lost, or deleted twice", f.id)
		}
	})
	return err
}

// readCounter returns that of a node, which only the writer at that node changes.
func (h *history) readCounter(ctx context.Context, s simdb.Searcher, id string) (version simdb.Version, value int, err error) {
	rows, err := ask(ctx, s, simdb.Request{Get: []string{id}})
	if err != nil {
		return "", 0, err
	} else if value = -1; rows[0].Record != nil {
		version = simdb.VersionOf(*rows[0].Record)
		value, _ = strconv.Atoi(rows[0].Record.Props["count"])
	}
	h.note(func(int) {
		if known := h.counters[id]; value < known.sure || value > known.sure+known.doubtful {
			h.breach("the counter of %s is %d, and should be %+v", id, value, *known)
		}
	})
	return version, value, nil
}

func (c client) count(ctx context.Context) error {
	version, value, err := c.readCounter(ctx, c, c.name)
	if err != nil {
		return err
	}
	_, err = ask(ctx, c, simdb.Request{Update: []simdb.Change{{ID: c.name, Set: map[string]string{"count": strconv.Itoa(value + 1)}, If: version}}})
	c.note(func(int) {
		switch known := c.counters[c.name]; {
		case err == nil: // and no earlier change can be made now
			*known = counter{sure: value + 1}
		case !errors.Is(err, simdb.ErrConflict):
			*known = counter{value, 1}
		case value < known.sure+known.doubtful: // one that was in doubt has come between
			err = nil
		default:
			c.breach("the counter of %s was changed twice: %v", c.name, err)
		}
	})
	return err
}

// read asks for the chains of a length in one of four ways.
func (c client) read(ctx context.Context) error {
	length := c.random.IntN(lengths)
	query := chain("", length)
	return c.verify(ctx, c, length, []simdb.Request{
		{Search: &simdb.SearchRequest{Queries: []graph.Record{query}, Options: simdb.SearchOptions{Within: new(0)}}},
		{Search: &simdb.SearchRequest{Queries: []graph.Record{query}, Options: simdb.SearchOptions{K: 1000, Where: fmt.Sprint("length = ", length)}}},
		{Match: &simdb.MatchRequest{Patterns: []simdb.Pattern{{Record: query}}}},
		{Scan: &simdb.ScanOptions{Where: fmt.Sprint("length = ", length)}},
	}[c.random.IntN(4)])
}

// verify holds an answer against all that was acknowledged before it was asked for.
func (h *history) verify(ctx context.Context, s simdb.Searcher, length int, r simdb.Request) error {
	start := 0
	h.note(func(now int) { start = now })
	rows, err := ask(ctx, s, r)
	if err != nil {
		return err
	}
	found := make(map[string]int)
	for _, row := range rows {
		switch {
		case row.Result != nil:
			for _, hit := range row.Result.Hits {
				found[hit.ID]++
			}
		case row.Match != nil:
			found[row.Match.ID]++
		case row.Record != nil:
			found[row.Record.ID]++
		}
	}
	h.note(func(int) {
		for id, times := range found {
			if f := h.byID[id]; f == nil || f.length != length || times > 1 || f.deleted > 0 && f.deleted < start {
				h.breach("an answer has %s %d times, whose fate is %+v", id, times, f)
			}
		}
		for _, f := range h.records {
			if f.length == length && f.stored > 0 && f.stored < start && f.deleting == 0 && found[f.id] == 0 {
				h.breach("an answer lacks %s", f.id)
			}
		}
	})
	return nil
}

// An outage is how long a client had to wait for a success, if need be by trying again.
type outage struct {
	node       string
	write      bool
	start, end time.Time
}

// work makes requests until ctx ends, and tells of each success.
func (c client) work(ctx context.Context, write bool, done func(outage)) {
	const pause = 300 * time.Millisecond // on average
	request, count := c.read, &c.reads
	if write {
		request, count = c.write, &c.writes
	}
	for start := time.Now(); ctx.Err() == nil; {
		limited, cancel := context.WithTimeout(ctx, time.Minute)
		err := request(limited)
		cancel()
		c.note(func(int) {
			if err == nil {
				*count++
				done(outage{c.name, write, start, time.Now()})
			} else if ctx.Err() == nil {
				c.failures++
			}
		})
		if sleep(ctx, time.Duration(c.random.Int64N(int64(2*pause)))); err == nil {
			start = time.Now()
		}
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

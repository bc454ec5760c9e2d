package cluster

import (
	"context"
	"errors"
	"reflect"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/engine"
	"example.com/simdb/internal/cluster/replica"
	"example.com/simdb/internal/graph/parsing"
)

// A parseTask is a piece of a load, for another node to parse.
type parseTask struct {
	Piece   *parsing.Piece
	Options graphio.Options
	Schema  *graphio.Options
}

// parsed are its results. The node of the load passes the records on to the logs without unpacking them.
type parsed struct {
	Records []replica.Packed
	Remarks map[int]remark // on the few results that are more than a sound record
}

type remark struct {
	Pair  *graph.Pair
	Notes parsing.Notes
	Unfit bool // the schema refuses the record; the reason names its id, which it may not have yet
	Error string
	Line  int
	Fatal bool
}

// delegate gives the pieces of a load to all the nodes in turn, once the schema is known. It takes
// back one whose node fails. A record from another node has no Graph, and its Source is all of it, packed.
func (l *loader) delegate(ctx context.Context) parsing.Delegate {
	turn := 0
	return func(piece *parsing.Piece) func() []parsing.Result {
		known := l.peers.known()
		if turn++; l.fixed == nil || len(known) == 0 {
			return nil
		}
		peer, task := known[known.nodes()[turn%len(known)]], &parseTask{piece, l.Options, l.fixed}
		if peer.Node == l.name || !peer.serves() { // it may not have joined yet
			return nil
		}
		return func() (results []parsing.Result) {
			if err := l.callNode(ctx, peer, call{Parse: task}, simdb.Request{}, func(row simdb.Row) error {
				answer, err := replica.Decode[parsed](row.Bytes)
				if err == nil {
					results, err = answer.results()
				}
				return err
			}); err != nil {
				return engine.Parsing.Parse(piece, task.Options)
			}
			return results
		}
	}
}

func (t *parseTask) run() *parsed {
	results, check := engine.Parsing.Parse(t.Piece, t.Options), engine.Coordinator.Checker(t.Schema)
	answer := &parsed{Records: make([]replica.Packed, len(results)), Remarks: make(map[int]remark)}
	for i, r := range results {
		m := remark{Pair: r.Pair, Notes: r.Notes}
		if r.Err != nil {
			m.Error, m.Line, m.Fatal = r.Err.Error(), r.Line, r.Fatal
		} else if r.Pair == nil {
			answer.Records[i], m.Unfit = replica.Pack(r.Record), check(graph.Record{ID: "any", Graph: r.Graph}) != nil
		}
		if !reflect.ValueOf(&m).Elem().IsZero() {
			answer.Remarks[i] = m
		}
	}
	return answer
}

func (p *parsed) results() (results []parsing.Result, err error) {
	results = make([]parsing.Result, len(p.Records))
	for i, packed := range p.Records {
		m, r := p.Remarks[i], &results[i]
		*r = parsing.Result{Record: graph.Record{ID: packed.ID, Source: packed.Content}, Pair: m.Pair, Notes: m.Notes, Line: m.Line, Fatal: m.Fatal}
		if m.Error != "" {
			r.Err = errors.New(m.Error)
		} else if m.Unfit {
			if r.Record, err = packed.Unpack(); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

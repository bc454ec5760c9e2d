// Package engine is what packages simdb and graphio do for a cluster beyond their public API.
package engine

import (
	"context"
	"io"
	"iter"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/base/hook"
	"example.com/simdb/internal/graph/parsing"
	"example.com/simdb/internal/learn"
	"example.com/simdb/internal/query/plan"
	"example.com/simdb/similarity"
)

// Marks are numbered values that a database commits together with a write.
type Marks = map[uint64][]byte

// Replica makes a database a replica of a shard. A schema is the read options of the whole
// cluster, and may be nil where no record is stored.
var Replica = hook.Cluster.(interface {
	// Write makes all the plain writes that r holds, and sets the marks, in one commit. If the
	// marks are nil, it only returns the error that it would have.
	Write(ctx context.Context, d *simdb.DB, schema *graphio.Options, r simdb.Request, marks Marks) error
	// WriteOwnPairs is Write for pairs that a training has chosen. A later one may add to those or
	// replace them, unless there are others.
	WriteOwnPairs(ctx context.Context, d *simdb.DB, schema *graphio.Options, r simdb.Request, marks Marks) error
	// Load commits a batch of a load, with marks that depend on its outcome. The load has met the
	// repeated ids before. Renamed records were stored under a new id, and the aliases give the
	// id, new or old, of each that is not under its own.
	Load(ctx context.Context, d *simdb.DB, o simdb.LoadOptions, records []graph.Record, repeated []string,
		marks func(report simdb.LoadReport, renamed [][2]string, aliases map[string]string) Marks) error
	// LoadPairs commits records, and those pairs of them that are sound; if it is strict, up to the first that is not.
	LoadPairs(ctx context.Context, d *simdb.DB, schema *graphio.Options, records []graph.Record, pairs []graph.Pair, strict bool,
		marks func(stored int, rejected map[int]string) Marks) error
	// Install switches at once to a model that did not learn from some graphs, which need not be stored.
	Install(ctx context.Context, d *simdb.DB, file []byte, heldOut []string) error
	// Embed stores the embeddings that such a model lacks, if any, while writes go on.
	Embed(ctx context.Context, d *simdb.DB) error
	// Settle brings the indexes into their best shape, as the end of a load does.
	Settle(ctx context.Context, d *simdb.DB) error

	// Marks passes those from one number up to another to use, which must not keep them.
	Marks(ctx context.Context, d *simdb.DB, from, to uint64, use func([]byte) error) error
	// HeldOut returns the ids of the graphs that the model did not learn from, if none has been deleted.
	HeldOut(ctx context.Context, d *simdb.DB) ([]string, error)
	// Digest returns a hash that databases share if they took the same writes.
	Digest(ctx context.Context, d *simdb.DB) (uint64, error)

	// Gather leads a refined search of shards of some sizes, without the model unless student is set. Ask returns
	// the rows that Supply sends for the demand on each. There is no result if the shards had better search alone.
	Gather(ctx context.Context, d *simdb.DB, g *graph.Graph, o simdb.SearchOptions, sizes []int, student bool,
		ask func(context.Context, simdb.SearchOptions, []*plan.Demand) ([][]simdb.Row, error)) (*simdb.Result, error)
	// Supply does a shard's part of that.
	Supply(ctx context.Context, d *simdb.DB, g *graph.Graph, o simdb.SearchOptions, demand *plan.Demand, send func(simdb.Row) error) error
	// Keys passes to use the text that each chosen record shares with its exact duplicates, or why it has none.
	Keys(ctx context.Context, d *simdb.DB, o simdb.DedupeOptions, use func(id, key string, reason error) error) error
})

// Coordinator checks requests and merges answers by the rules of one database.
var Coordinator = hook.Cluster.(interface {
	// Rows makes a sequence of what answer sends, if r is valid.
	Rows(r simdb.Request, answer func(send func(simdb.Row) error) error) iter.Seq2[simdb.Row, error]
	// Params returns those with which any part of s takes a filter, or why s would refuse it.
	Params(ctx context.Context, s simdb.Searcher, where string, p simdb.Params) (simdb.Params, error)
	// Combine merges at least one result, and says whether there are as many hits as were asked for.
	Combine(q graph.Record, o simdb.SearchOptions, results []*simdb.Result) (_ *simdb.Result, full bool, _ error)
	// AsDatabase runs body on a temporary copy of the records of s.
	AsDatabase(ctx context.Context, s simdb.Searcher, send func(simdb.Row) error, body func(*simdb.DB) error) error

	// Agree returns the options with which to read a load, and the schema that it has if it starts
	// with a graph. Both that and the schema that is fixed already may be nil.
	Agree(asked graphio.Options, fixed *graphio.Options, first *graph.Graph) (read, schema graphio.Options, _ error)
	// Checker returns a function that says why a record cannot be stored.
	Checker(schema *graphio.Options) func(graph.Record) error
	// CheckModel says why a file cannot be imported.
	CheckModel(data []byte, schema *graphio.Options) error
	// CostsName returns that which a pair has if it was computed under some costs, other than "unit".
	CostsName(costs similarity.Costs) string
	// RecallOptions checks them and gives them their defaults, for the file of a model, or nil.
	RecallOptions(o simdb.RecallOptions, model []byte) (learn.RecallOptions, error)
	// Note adds the notes on one record to a report.
	Note(report *simdb.LoadReport, notes graphio.Notes)
})

// Parsing reads files as package graphio does, but lets other nodes parse their pieces.
var Parsing = hook.Parsing.(interface {
	// Read and ReadStream run so many jobs at a time. They pass on the records of the delegate as
	// they are, but for naming those that have no id.
	Read(ctx context.Context, path string, o graphio.Options, jobs int, d parsing.Delegate) iter.Seq2[graphio.Entry, error]
	ReadStream(ctx context.Context, r io.Reader, name string, o graphio.Options, jobs int, d parsing.Delegate) iter.Seq2[graphio.Entry, error]
	// Parse returns the results of a piece that was read with these options.
	Parse(piece *parsing.Piece, o graphio.Options) []parsing.Result
})

package simdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"time"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// A Searcher answers requests. A [*DB] is one, and [Merge] makes one of several.
//
// It will never have a second method: new questions and answers come as new
// fields of [Request] and [Row]. So an implementation passes on a request of a
// kind that it does not know, or answers it with [errors.ErrUnsupported], and a
// caller passes over a row that has none of the fields that it expects.
type Searcher interface {
	// Do yields the rows of the answer. The work, a write's too, begins with the
	// loop, and leaving the loop ends it. An error ends the sequence. Do is safe
	// for concurrent use, and does not change the request.
	Do(ctx context.Context, request Request) iter.Seq2[Row, error]
}

// A Request is a question or a write, as a plain value that package remote can send.
// Set one of its fields, apart from the last two. Each asks for what the method of [DB] with its name does.
// An empty list counts as set, unless it is nil.
//
// A function cannot be sent, so no Searcher takes options that hold one. What
// Progress, Skipped, Rejected and Renamed would be told comes as rows. No request
// names a path.
type Request struct {
	// Search has one row for each query, in order: a Result, or Skipped for an id
	// that is not stored.
	Search *SearchRequest
	// Match has a Match in each row, and then the Tally of each pattern, in order.
	Match *MatchRequest
	// Get has one row for each id, in order: a Record, or Skipped.
	Get []string
	// Scan has a Record in each row. With a Limit, the Count of all that pass comes first.
	Scan *ScanOptions
	// IDs has the Name of each record whose id has this prefix.
	IDs *string
	// Fields has the Name of each stored field once: "id", if there is a record,
	// and then the properties. Leave the loop on finding those that you need.
	Fields bool
	// Pairs has a Pair in each row.
	Pairs bool
	// Embed has an Embedding for each graph, in order.
	Embed []*graph.Graph
	// Dedupe has Skipped for each record that it cannot judge, then each Group,
	// and then the Count of the records that it judged. After a timeout, the groups so far
	// are followed by its error.
	Dedupe *DedupeOptions
	// Join, Cluster and Pick have a NearPair, a ClusterMember or a Picked in each row.
	// The second collection of a Join or a Pick is Other.
	Join    *JoinOptions
	Cluster *ClusterOptions
	Pick    *PickOptions
	// Contrast has one row, with the field of that name.
	Contrast *ContrastOptions
	// Stats and ReadOptions have one row, with the field of that name.
	Stats, ReadOptions bool
	// So do Eval, Recall and Check. The row of a Check comes before its ErrCorrupt.
	Eval   *EvalOptions
	Recall *RecallOptions
	Check  *CheckOptions
	// Diff and Common have one row, a Comparison.
	Diff, Common *CompareRequest
	// ExportModel has the file in the Bytes of its rows, and Backup a tar archive of
	// the files of a copy.
	ExportModel, Backup bool

	// These write all or nothing, and have no rows.
	Put        []graph.Record `effect:"write"`
	Update     []Change       `effect:"write"`
	Delete     []string       `effect:"write"`
	PutPairs   []graph.Pair   `effect:"write"`
	ClearPairs bool           `effect:"write"`

	// Load and LoadPairs read the Upload. They have a row for each record that is Rejected or
	// Renamed, and last, also before an error, the report in Load.
	Load      *LoadRequest      `effect:"job"`
	LoadPairs *LoadPairsRequest `effect:"job"`
	// Label and Train have their report, in the field of that name.
	Label *LabelRequest `effect:"job"`
	Train *TrainOptions `effect:"job"`
	// ImportModel reads the Upload.
	ImportModel bool `effect:"job"`
	// RemoveModel has no rows.
	RemoveModel bool `effect:"job"`
	// Retire, which only a cluster answers, moves all replicas off the node with this name.
	Retire string `effect:"job"`

	// Upload is the file that goes with a request which reads one. For a Load it may be an
	// [os.File] that is a folder, or the NAME_A.txt of a TU set, and so stand for many.
	Upload io.Reader
	// Other is the second collection of a Join, or the one that a Pick avoids. Unless both
	// are a [*DB], its records are copied to a temporary database, which has no model.
	Other Searcher
}

// A SearchRequest holds the arguments of [DB.SearchAll].
type SearchRequest struct {
	Queries []graph.Record
	Options SearchOptions
}

// A Row is a piece of the answer to a [Request], which says what fields are set.
// It is the caller's to keep.
type Row struct {
	Result      *Result          `json:",omitzero"`
	Match       *Match           `json:",omitzero"`
	Tally       *Tally           `json:",omitzero"`
	Record      *graph.Record    `json:",omitzero"`
	Name        string           `json:",omitzero"`
	Pair        *graph.Pair      `json:",omitzero"`
	Embedding   []float32        `json:",omitzero"`
	Group       []string         `json:",omitzero"`
	Count       *int             `json:",omitzero"`
	Stats       *Stats           `json:",omitzero"`
	ReadOptions *graphio.Options `json:",omitzero"`
	Eval        *EvalReport      `json:",omitzero"`
	Recall      *RecallReport    `json:",omitzero"`
	Check       *CheckReport     `json:",omitzero"`
	Bytes       []byte           `json:",omitzero"`

	NearPair      *NearPair      `json:",omitzero"`
	ClusterMember *ClusterMember `json:",omitzero"`
	Picked        *Picked        `json:",omitzero"`
	Comparison    *Comparison    `json:",omitzero"`

	Contrast *ContrastReport `json:",omitzero"`

	// Replicas come from a cluster, in a row before its Stats, and before their error.
	Replicas []ReplicaStats `json:",omitzero"`

	Load  *LoadReport  `json:",omitzero"`
	Label *LabelReport `json:",omitzero"`
	Train *TrainReport `json:",omitzero"`
	// Rejected is a record of the Upload that is bad, and Renamed is the id that one got
	// in place of Name.
	Rejected *Failure `json:",omitzero"`
	Renamed  string   `json:",omitzero"`

	// Skipped says why the id in Name has no answer. The request goes on.
	Skipped *Failure `json:",omitzero"`
	// Progress is a row of its own, which may come at any point of any answer.
	Progress *Progress `json:",omitzero"`
	// Parts says which of the Searchers of a [Merge], counting from 0, has each
	// hit of the Result, the Match, or the Record.
	Parts []int `json:",omitzero"`
}

// validate returns an error unless r asks for one thing, and is a plain value.
func (r Request) validate() error {
	var kinds []string
	for field, value := range reflect.ValueOf(r).Fields() {
		if !value.IsZero() && value.Kind() != reflect.Interface {
			kinds = append(kinds, field.Name)
		}
	}
	switch {
	case len(kinds) == 0:
		return badOption("Request", "the request asks for nothing: set one of its fields")
	case len(kinds) > 1:
		return badOption(kinds[1], "the request asks for both %s and %s: send one for each", kinds[0], kinds[1])
	}
	switch reads := r.Load != nil || r.LoadPairs != nil || r.ImportModel; {
	case reads && r.Upload == nil:
		return badOption("Upload", "%s reads a file, and the request has none", kinds[0])
	case !reads && r.Upload != nil:
		return badOption("Upload", "%s reads no file, and the request has one", kinds[0])
	case r.Other != nil && r.Join == nil && r.Pick == nil:
		return badOption("Other", "a second collection goes with Join and Pick, and not with %s", kinds[0])
	}
	return refuseFunctions(reflect.ValueOf(r), "")
}

func refuseFunctions(v reflect.Value, name string) error {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Func && !v.IsNil():
		return badOption(name, "a request cannot hold the function %s: leave it nil, or call the database's own method", name)
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if err := refuseFunctions(value, field.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// A sender takes the rows of an answer. Its error says that no more are wanted.
type sender func(Row) error

var errLoopLeft = errors.New("the rest of the answer is not wanted")

// rows makes a sequence of what answer sends for a valid request.
func rows(r Request, answer func(sender) error) iter.Seq2[Row, error] {
	return streamed(func(send func(Row) error) error {
		if err := r.validate(); err != nil {
			return err
		}
		return answer(send)
	})
}

// streamed makes a sequence of what produce sends, and then of its error.
func streamed[Item any](produce func(send func(Item) error) error) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		left := false
		err := produce(func(item Item) error {
			if left = left || !yield(item, nil); left {
				return errLoopLeft
			}
			return nil
		})
		if err != nil && !left {
			var none Item
			yield(none, err)
		}
	}
}

// Write sends p as rows, each small enough for any transport.
func (send sender) Write(p []byte) (n int, _ error) {
	for piece := range slices.Chunk(p, 256<<10) {
		if err := send(Row{Bytes: slices.Clone(piece)}); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// progress is the callback of a call whose Progress is to come as rows.
func (send sender) progress(p Progress) { _ = send(Row{Progress: &p}) }

// unless sends a row, or returns the error of the call that was to fill it.
func (send sender) unless(err error, row Row) error {
	if err != nil {
		return err
	}
	return send(row)
}

// forEach calls do with each item, up to the first error of either.
func forEach[Item any](items iter.Seq2[Item, error], do func(Item) error) error {
	for item, err := range items {
		if err == nil {
			err = do(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skipped is the row of an id that has no answer.
func skipped(id string, reason error) Row { return Row{Name: id, Skipped: FailureOf(reason)} }

// limitTo returns a context that ends after a timeout, unless that is 0.
func limitTo(ctx context.Context, timeout time.Duration) (_ context.Context, cancel context.CancelFunc, _ error) {
	switch {
	case timeout < 0:
		return nil, nil, badOption("Timeout", "the timeout %v is negative", timeout)
	case timeout == 0:
		return ctx, func() {}, nil
	}
	ctx, cancel = context.WithTimeout(ctx, timeout)
	return ctx, cancel, nil
}

func inTemporaryFolder(body func(dir string) error) error {
	dir, err := os.MkdirTemp("", "simdb-")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrIO, err)
	}
	defer os.RemoveAll(dir)
	return body(dir)
}

// only returns a field of the first row of an answer that has it. A skipped id is an error.
func only[T any](ctx context.Context, s Searcher, r Request, field func(Row) *T) (*T, error) {
	for row, err := range s.Do(ctx, r) {
		if row.Skipped != nil {
			return nil, row.Skipped
		} else if value := field(row); err != nil || value != nil {
			return value, err
		}
	}
	return nil, errors.New("the answer of the database ended early")
}

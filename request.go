package simdb

import (
	"context"
	"io"
	"iter"
	"reflect"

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
// Set one of its fields, apart from the last two. A field that has the name of a method
// of [DB] asks for what that does. An empty list counts as set, unless it is nil.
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

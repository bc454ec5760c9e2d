package replica

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/journal"
)

// An Entry is a write in the log of a group. Its outcome depends on nothing but the entries
// before it, so it is the same on every replica.
type Entry struct {
	// After is a sequence number that the log had reached before the entry was first sent.
	After uint64
	// Schema is the cluster's, and goes with any records. The first that a group is sent stands.
	Schema *graphio.Options

	// These are made together, or not at all.
	Records    []Packed
	Update     []simdb.Change
	Delete     []string
	Pairs      []graph.Pair
	ClearPairs bool
	OwnPairs   bool // a training has chosen the Pairs

	// With a Load, the Records or else the Pairs are a batch of one, and each has its own fate.
	Load *Load

	// Model replaces an earlier one. It did not learn from the graphs that are HeldOut. Without a
	// ModelFile the group is left with none.
	Model     *Model
	ModelFile []byte
	HeldOut   []string
	// Config replaces the one whose epoch is one less. With any other epoch it does nothing.
	Config *Config
	// Audit asks each replica for its digest at this point of the log.
	Audit bool
}

// A Load holds the options of a batch.
type Load struct {
	Replace, Strict bool
	Repeated        []string // ids that an earlier batch had too, and whose records are so not replaced
}

// A Receipt is the outcome of an entry.
type Receipt struct {
	Entry    journal.ID
	Sequence uint64
	Config   Config         // after it
	Refusal  *simdb.Failure // if it changed nothing

	Report   *simdb.LoadReport
	Renamed  [][2]string
	Aliases  map[string]string
	Rejected map[int]string // pairs, by their place in the entry
	Digest   uint64         // of an audit
}

// Encode returns a struct in msgpack, without its empty fields. Nodes store and send all that is
// no request or row in this form.
func Encode[T any](value *T) []byte {
	var b bytes.Buffer
	e := msgpack.GetEncoder()
	defer msgpack.PutEncoder(e)
	e.Reset(&b)
	e.SetOmitEmpty(true)
	e.UseCompactInts(true)
	_ = e.Encode(value) // these types have nothing that it refuses
	return b.Bytes()
}

// Decode undoes Encode. It refuses a field that this version does not know, since to pass over
// one in an entry would be to make another write than the other replicas.
func Decode[T any](data []byte) (*T, error) {
	d, value := msgpack.GetDecoder(), new(T)
	defer msgpack.PutDecoder(d)
	d.Reset(bytes.NewReader(data))
	d.DisallowUnknownFields(true)
	if err := d.Decode(value); err != nil {
		return nil, fmt.Errorf("%w: a node has written what this one cannot read: %v", simdb.ErrNewerFormat, err)
	}
	return value, nil
}

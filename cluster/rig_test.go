package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
)

// No test waits these out, unless it shortens them.
var testTiming = timing{read: time.Minute, write: time.Minute, census: 3 * time.Second, round: 100 * time.Millisecond, trim: 100 * time.Millisecond}

// A rig is a cluster in this process. Its nodes share one NATS, so that no fault needs an election.
type rig struct {
	*testing.T
	nats    *server.Server
	options Options
	nodes   []*Node

	addresses []string // of the nodes, if they have their own NATS
}

// smallPayload makes most answers, and any load, longer than a message.
const smallPayload = 16 << 10

func newRig(t *testing.T, nodes, shards, replicas int) *rig {
	t.Parallel()
	r := &rig{T: t, options: Options{Dir: t.TempDir(), Shards: shards, Replicas: replicas, Token: "secret"}, nodes: make([]*Node, nodes)}
	r.startNATS()
	r.startAll()
	return r
}

func (r *rig) startNATS() { r.startNATSOn(server.RANDOM_PORT, r.TempDir()) }

func (r *rig) startNATSOn(port int, dir string) {
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: dir, MaxPayload: smallPayload, NoSigs: true})
	r.must(err)
	s.Start()
	r.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		r.Fatal("NATS has not started")
	}
	r.nats, r.options.NATS = s, s.ClientURL()
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func nodeName(i int) string { return fmt.Sprint("node", i) }

func (r *rig) dir(i int) string { return filepath.Join(r.options.Dir, nodeName(i)) }

func (r *rig) launch(o Options) *Node {
	o.Logger = slog.New(slog.NewTextHandler(r.Output(), nil)).With("at", o.Name)
	n, err := start(o, testTiming)
	r.must(err)
	r.Cleanup(func() { r.must(n.Close()) })
	return n
}

func (r *rig) start(i int) {
	o := r.options
	if o.Dir, o.Name = r.dir(i), nodeName(i); o.NATS == "" {
		o.Address = r.addresses[i]
	}
	if i == len(r.nodes) {
		r.nodes = append(r.nodes, nil)
	}
	r.nodes[i] = r.launch(o)
}

func (r *rig) startAll() {
	for i := range r.nodes {
		r.start(i)
	}
	r.settle()
}

// eventually returns once a condition holds.
func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain until %s", what)
		}
	}
}

// settle returns once the running nodes are ready, and the members of each group are those of the layout.
func (r *rig) settle() {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	running := slices.DeleteFunc(slices.Clone(r.nodes), func(n *Node) bool { return n.life.Err() != nil })
	for _, n := range running {
		r.must(n.Ready(ctx))
	}
	n := running[0]
	r.eventually("all replicas serve", func() bool {
		l, err := n.layouts.Get(ctx, nil)
		c := n.takeCensus(ctx)
		return err == nil && !slices.ContainsFunc(running, func(n *Node) bool { return !slices.Contains(slices.Concat(l.Nodes, l.Retired), n.name) }) &&
			!slices.ContainsFunc(upTo(len(l.Groups)), func(g int) bool {
				config := c.roll(g).Furthest().Config
				return config.Moving || !slices.Equal(config.Members, l.Groups[g]) || !slices.Equal(readyIn(c.roll(g)), l.Groups[g])
			})
	})
}

// try returns the rows of an answer, but for those of progress.
func try(s simdb.Searcher, r simdb.Request) (rows []simdb.Row, err error) {
	err = relay(context.Background(), s, r, func(row simdb.Row) error {
		if row.Progress == nil {
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

func (r *rig) do(s simdb.Searcher, request simdb.Request) []simdb.Row {
	r.Helper()
	rows, err := try(s, request)
	r.must(err)
	return rows
}

func loadOf(text string, o simdb.LoadOptions) simdb.Request {
	return simdb.Request{Load: &simdb.LoadRequest{Name: "in", Options: o}, Upload: strings.NewReader(text)}
}

func (r *rig) ids(s simdb.Searcher) (ids []string) {
	r.Helper()
	for _, row := range r.do(s, simdb.Request{IDs: new("")}) {
		ids = append(ids, row.Name)
	}
	return ids
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s:\n got %.1500s\nwant %.1500s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// check fails unless all replicas are sound and equal, and have so many graphs.
func (r *rig) check(n *Node, graphs int) {
	r.Helper()
	r.equal("the graphs that were checked", r.do(n, simdb.Request{Check: new(simdb.CheckOptions)})[0].Check.Graphs, graphs)
}

// molecules returns a table of small ones, among which many are near and some are equal.
func molecules(seed uint64, prefix string, n int) string {
	parts := []string{"C", "CC", "O", "N", "C(=O)", "C(C)", "c1ccccc1", "C(F)", "[C@H](N)"}
	random, table := rand.New(rand.NewPCG(seed, 0)), "id,smiles,size\n"
	for i := range n {
		smiles := "C"
		for range 2 + random.IntN(3) {
			smiles += parts[random.IntN(len(parts))]
		}
		table += fmt.Sprintf("%s%03d,%sC,%d\n", prefix, i, smiles, random.IntN(1_000_000))
	}
	return table
}

var csv = simdb.LoadOptions{Options: graphio.Options{Format: "csv"}}

func (r *rig) record(id, smiles string) graph.Record {
	r.Helper()
	record, err := graphio.ParseSMILES(smiles, nil)
	r.must(err)
	record.ID = id
	return record
}

package cluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
)

func (r *rig) awaitTrimming(n *Node, beyond uint64) {
	r.Helper()
	r.eventually("the logs are trimmed", func() bool {
		return !slices.ContainsFunc(n.logs[:n.shards], func(l *journal.Log) bool {
			extent, err := l.Extent(r.Context())
			return err != nil || extent.First <= beyond || extent.First < extent.Last
		})
	})
}

// states returns those of the replicas of the first shard.
func (r *rig) states(n *Node) (states []string) {
	for row := range n.Do(r.Context(), simdb.Request{Stats: true}) {
		for _, replica := range row.Replicas[:3] {
			states = append(states, replica.State)
		}
		break
	}
	return states
}

func TestANodeMayStopOrLoseItsDisk(t *testing.T) {
	r := newRig(t, 3, 2, 3)
	r.do(r.nodes[0], loadOf(molecules(1, "a", 40), csv))
	r.must(r.nodes[0].Close())
	r.do(r.nodes[1], loadOf(molecules(2, "b", 40), csv))
	want := r.ids(r.nodes[2])
	r.equal("the records without a node", len(want), 80)
	if _, err := try(r.nodes[1], simdb.Request{Check: new(simdb.CheckOptions)}); !errors.Is(err, simdb.ErrUnavailable) {
		t.Errorf("a check without a node: got %v", err)
	}
	r.equal("the states", r.states(r.nodes[1]), []string{"down", "serving", "serving"})

	r.start(0)
	r.equal("the records at a node that is behind", r.ids(r.nodes[0]), want)
	r.settle()
	r.awaitTrimming(r.nodes[0], 1)

	r.must(errors.Join(r.nodes[1].Close(), os.RemoveAll(r.dir(1))))
	r.start(1)
	r.settle()
	r.must(errors.Join(r.nodes[2].Close(), os.WriteFile(filepath.Join(r.dir(2), "shard-0", "HIGHWATER"), nil, 0o666)))
	r.start(2)
	r.settle()
	_, err := os.Stat(filepath.Join(r.dir(2), "shard-0.damaged"))
	r.must(err)
	r.check(r.nodes[1], 80)
}

func TestNoReplicaMakesALogGrowForEver(t *testing.T) {
	at := func(position uint64, ready bool) replica.State {
		return replica.State{Head: replica.Head{Position: position, Config: replica.Config{Members: []string{"a", "b", "c"}}}, Ready: ready}
	}
	for what, c := range map[string]struct {
		roll replica.Roll
		want []uint64 // of a log that is short, long, and longer
	}{
		"all serve":    {replica.Roll{"a": at(9, true), "b": at(8, true), "c": at(7, true)}, []uint64{7, 7, 7}},
		"one is away":  {replica.Roll{"a": at(9, true), "b": at(8, true)}, []uint64{0, 8, 8}},
		"one is stuck": {replica.Roll{"a": at(9, true), "b": at(8, true), "c": at(2, false)}, []uint64{0, 2, 8}},
		"two are":      {replica.Roll{"a": at(9, true), "b": at(3, false), "c": at(2, false)}, []uint64{0, 0, 0}},
	} {
		if got := []uint64{firstNeeded(c.roll, 1), firstNeeded(c.roll, longestLog+1), firstNeeded(c.roll, longestLogForAny+1)}; !slices.Equal(got, c.want) {
			t.Errorf("%s: the log is kept from %v, want %v", what, got, c.want)
		}
	}
}

func TestTheLogIsNotTheOnlyCopy(t *testing.T) {
	r := newRig(t, 3, 2, 3)
	r.must(r.nodes[0].Close()) // and so is behind
	r.do(r.nodes[1], loadOf(molecules(1, "a", 40), csv))
	r.must(r.nodes[1].js.DeleteStream(t.Context(), "simdb-shard-0"))
	r.equal("the states without a log", r.states(r.nodes[1]), []string{"down", "read-only", "read-only"})
	r.must(errors.Join(r.nodes[1].Close(), r.nodes[2].Close()))
	r.startNATS()
	r.startAll()
	r.do(r.nodes[0], loadOf(molecules(2, "b", 10), csv))
	r.check(r.nodes[0], 50)
}

func TestALostLogIsNotMadeAgainWithoutItsReplicas(t *testing.T) {
	r := newRig(t, 2, 2, 1)
	r.do(r.nodes[0], loadOf(molecules(1, "m", 40), csv))
	r.must(errors.Join(r.nodes[0].Close(), r.nodes[1].Close()))
	r.startNATS()
	r.options.Shards, r.options.Replicas = 0, 0 // which the folders know
	r.start(0)
	r.eventually("the first node has made a log", func() bool {
		return slices.ContainsFunc(upTo(2), func(shard int) bool {
			_, err := journal.New(r.nodes[0].js, groupName(shard, 2)).Extent(t.Context())
			return err == nil
		})
	})
	r.start(1)
	r.settle()
	r.check(r.nodes[0], 40)
	r.equal("the replicas", len(r.do(r.nodes[0], simdb.Request{Stats: true})[0].Replicas), 3)
}

// A NATS that does not sync each write loses the end of its logs in a power cut.
func TestALogThatLosesItsEndStopsItsShard(t *testing.T) {
	r, older := newRig(t, 3, 1, 3), t.TempDir()
	port, dir := r.nats.Addr().(*net.TCPAddr).Port, filepath.Dir(r.nats.StoreDir())
	stopNATS := func() { r.nats.Shutdown(); r.nats.WaitForShutdown() }
	r.do(r.nodes[0], loadOf(molecules(1, "a", 5), csv))
	r.must(r.nodes[2].Close())
	stopNATS()
	r.must(os.CopyFS(older, os.DirFS(dir)))
	r.startNATSOn(port, dir)
	for i := range 8 {
		r.do(r.nodes[0], loadOf(molecules(1, fmt.Sprint("b", i), 1), csv))
	}
	stopNATS()
	r.startNATSOn(port, older)
	r.eventually("both are back", func() bool {
		return r.nats.NumClients() == 2 && r.nodes[0].conn.Flush() == nil && r.nodes[1].conn.Flush() == nil
	})
	r.start(2)
	r.eventually("they have noticed", func() bool { return r.nodes[0].local(0).State().Diverged && r.nodes[1].local(0).State().Diverged })
	r.eventually("the third has all that the log has", func() bool { return r.nodes[2].local(0).State().Ready })
	r.nodes[2].takeCensus(t.Context(), nodeName(0), nodeName(1))
	v := &view{Node: r.nodes[2]}
	if err := v.findFloors(t.Context(), time.Second, []int{0}); !errors.Is(err, replica.ErrDiverged) {
		t.Errorf("a read there: got %v", err)
	}
	r.equal("the states", r.states(r.nodes[2]), []string{"diverged", "diverged", "no quorum"})
	limited, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if r.nodes[0].Ready(limited) == nil {
		t.Error("a node that can read no shard is ready")
	}

	for _, n := range r.nodes {
		r.must(n.Close())
	}
	r.must(os.RemoveAll(filepath.Join(r.dir(2), "shard-0")))
	r.startNATS()
	r.startAll()
	r.check(r.nodes[2], 5+8)
}

func TestALostShardIsNamed(t *testing.T) {
	r := newRig(t, 2, 2, 1)
	r.do(r.nodes[0], loadOf(molecules(1, "m", 40), csv))
	gone := slices.IndexFunc(r.nodes, func(n *Node) bool { return n.local(1) != nil })
	r.must(errors.Join(r.nodes[0].Close(), r.nodes[1].Close()))
	o := r.options
	o.Dir = r.dir(1 - gone)
	n, err := start(o, timing{read: 300 * time.Millisecond, write: 300 * time.Millisecond, census: time.Second, round: testTiming.round, trim: time.Hour})
	r.must(err)
	defer n.Close()
	r.must(n.Ready(t.Context()))

	search := &simdb.SearchRequest{Queries: []graph.Record{r.record("q", "CCO")}, Options: simdb.SearchOptions{K: 100}}
	match := &simdb.MatchRequest{Patterns: []simdb.Pattern{{SMARTS: "C"}}, Count: true}
	for what, request := range map[string]simdb.Request{
		"search": {Search: search}, "match": {Match: match}, "scan": {Scan: new(simdb.ScanOptions)}, "load": loadOf(molecules(2, "x", 20), csv),
	} {
		r.eventually(what+" names the shard", func() bool { // on a busy machine it may first name the other
			rows, err := try(n, request)
			if !errors.Is(err, simdb.ErrUnavailable) || len(rows) > 0 {
				t.Fatalf("%s: got %d rows and the error %v", what, len(rows), err)
			}
			return strings.Contains(err.Error(), "shard-1")
		})
	}
	search.Options.Partial, match.Options.Partial = true, true
	left := n.local(0).State().Graphs
	r.eventually("a partial search has the other shard", func() bool {
		rows, err := try(n, simdb.Request{Search: search})
		if err == nil && !rows[0].Result.Incomplete {
			t.Fatal("it is not marked")
		}
		return err == nil && len(rows[0].Result.Hits) == left
	})
	r.eventually("a partial match has", func() bool {
		return *r.do(n, simdb.Request{Match: match})[0].Tally == simdb.Tally{Count: left, Incomplete: true}
	})
}

func TestAnAnswerGoesOnFromAnotherReplica(t *testing.T) {
	r := newRig(t, 3, 1, 3)
	var records []graph.Record
	for _, id := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
		records = append(records, r.record(id, "CC"))
		records[len(records)-1].Props = map[string]string{"text": strings.Repeat(id, 2*smallPayload)} // more in all than a call has on its way
	}
	r.do(r.nodes[2], simdb.Request{Put: records})
	r.check(r.nodes[2], len(records)) // so the first replica is not behind, and is the one to be asked
	r.nodes[2].takeCensus(t.Context(), nodeName(0))
	v, err := r.nodes[2].view(t.Context(), 0)
	r.must(err)
	var got []graph.Record
	r.must(v.request(t.Context(), 0, simdb.Request{Scan: new(simdb.ScanOptions)}, func(row simdb.Row) error {
		got = append(got, *row.Record)
		return r.nodes[0].Close()
	}))
	r.equal("the ids", idsOf(got), idsOf(records))
}

func TestASilentReplicaIsHedged(t *testing.T) {
	r := newRig(t, 2, 1, 2)
	r.do(r.nodes[1], simdb.Request{Put: []graph.Record{r.record("a", "CC")}})
	n := r.nodes[1]
	v, err := n.view(t.Context(), 0)
	r.must(err)
	c := call{Floor: v.floors[0]}
	message, err := c.encode(simdb.Request{Get: []string{"a"}})
	r.must(err)
	r.eventually("a silent node is asked first", func() bool { // the steward may forget it before that
		silent := &status{Node: "a", Address: "simdb.node.silent", Replicas: map[int]replica.State{0: {Head: replica.Head{Position: c.Floor}, Ready: true}}}
		n.peers.change(func(c census) { c[silent.Node] = silent })
		race := race{Node: n, call: &c, message: message, tried: make(map[string]bool)}
		winner := race.run(t.Context())
		defer winner.stream.Close()
		if winner.row.Record == nil || race.failure != nil {
			t.Fatalf("got %+v, after the failure %v", winner.row, race.failure)
		}
		return race.tried[silent.Node]
	})
}

func TestARepeatedEntryChangesNothing(t *testing.T) {
	r := newRig(t, 1, 1, 1)
	put := simdb.Request{Put: []graph.Record{r.record("a", "CC")}}
	id, deletion := journal.NewID(), replica.Encode(&replica.Entry{Delete: []string{"a"}})
	var receipts []replica.Receipt
	for range 2 {
		n := r.nodes[0]
		r.do(n, put)
		sequence, err := n.logs[0].Append(t.Context(), id, deletion)
		r.must(err)
		receipt, err := n.awaitQuorum(t.Context(), call{Floor: sequence, Receipt: &id})
		r.must(errors.Join(err, n.Close()))
		receipts = append(receipts, *receipt)
		r.startAll()
	}
	r.equal("the second receipt", receipts[1], receipts[0])
	r.equal("the ids", r.ids(r.nodes[0]), []string{"a"})
}

func TestCheckFindsAReplicaThatDiffers(t *testing.T) {
	r := newRig(t, 2, 1, 2)
	r.do(r.nodes[0], loadOf(molecules(1, "m", 5), csv))
	r.check(r.nodes[0], 5)
	r.must(r.nodes[1].local(0).DB.Update(t.Context(), simdb.Change{ID: "m001", Set: map[string]string{"size": "0"}}))
	rows, err := try(r.nodes[0], simdb.Request{Check: new(simdb.CheckOptions)})
	if !errors.Is(err, simdb.ErrCorrupt) {
		t.Fatalf("got %v", err)
	}
	r.equal("the problems", rows[0].Check.Problems, []string{"shard-0 on node1 differs from that on node0"})
}

// underWrites runs body while a node stores records, each of which another must then have. It returns their number.
func (r *rig) underWrites(writer, reader *Node, body func()) (written int) {
	ctx, stop := context.WithCancel(r.Context())
	done, g := make(chan struct{}), r.record("", "CCO").Graph
	go func() {
		defer close(done)
		for ; written == 0 || sleep(ctx, 30*time.Millisecond); written++ {
			id := rand.Text()
			_, err := try(writer, simdb.Request{Put: []graph.Record{{ID: id, Graph: g}}})
			if rows, readErr := try(reader, simdb.Request{Get: []string{id}}); err != nil || readErr != nil || rows[0].Record == nil {
				r.Errorf("a write ended in %v, and its read in %v and %v", err, rows, readErr)
				return
			}
		}
	}()
	defer func() { stop(); <-done }()
	body()
	return
}

func TestNodesJoinAndRetireWhileServing(t *testing.T) {
	r := newRig(t, 2, 3, 2)
	r.do(r.nodes[0], loadOf(molecules(1, "m", 40), csv))
	r.awaitTrimming(r.nodes[0], 1)
	for _, name := range []string{nodeName(0), "nobody"} {
		if _, err := try(r.nodes[0], simdb.Request{Retire: name}); value(simdb.FailureOf(err)).Option != "Retire" {
			t.Errorf("retiring %s: got %v", name, err)
		}
	}
	written := r.underWrites(r.nodes[0], r.nodes[1], func() {
		r.start(2)
		r.settle()
		r.do(r.nodes[2], simdb.Request{Retire: nodeName(0)})
	})
	r.eventually("the retired node has dropped its replicas", func() bool {
		left, _ := filepath.Glob(filepath.Join(r.dir(0), "shard-*"))
		return left == nil
	})
	r.must(r.nodes[0].Close())
	r.start(0)
	r.settle()
	l, err := r.nodes[0].layouts.Get(t.Context(), nil)
	r.must(err)
	r.equal("the nodes", l.Nodes, []string{nodeName(1), nodeName(2)})
	r.check(r.nodes[2], 40+written)
}

func TestRetiringDoesNotWaitForANodeThatIsDown(t *testing.T) {
	r := newRig(t, 3, 1, 2)
	l, err := r.nodes[0].layouts.Get(t.Context(), nil)
	r.must(err)
	spare := slices.IndexFunc(r.nodes, func(n *Node) bool { return !slices.Contains(l.Groups[0], n.name) })
	r.must(r.nodes[spare].Close())
	hasty := r.nodes[(spare+1)%3]
	r.must(hasty.Close())
	hasty, err = start(hasty.options, timing{read: time.Minute, write: 0, census: time.Second, round: testTiming.round, trim: time.Hour})
	r.must(err)
	defer hasty.Close()
	r.must(hasty.Ready(t.Context()))
	if _, err := try(hasty, simdb.Request{Retire: hasty.name}); !errors.Is(err, simdb.ErrUnavailable) || !strings.Contains(err.Error(), nodeName(spare)+"] is down") {
		t.Errorf("got %v", err)
	}
}

func TestANodeThatDoesNotBelongIsRefused(t *testing.T) {
	r := newRig(t, 1, 2, 1)
	foreign := &rig{T: t, options: r.options, nodes: make([]*Node, 2)}
	foreign.options.Dir = t.TempDir()
	foreign.startNATS()
	foreign.start(1)
	r.must(errors.Join(foreign.nodes[1].Ready(t.Context()), foreign.nodes[1].Close()))
	with := func(change func(*Options)) Options {
		o := r.options
		o.Dir, o.Name = t.TempDir(), "other"
		change(&o)
		return o
	}
	database := t.TempDir()
	r.must(os.WriteFile(filepath.Join(database, "SIMDB"), nil, 0o666))
	for want, o := range map[string]Options{
		"has 2 shards":    with(func(o *Options) { o.Shards = 5 }),
		"under the name":  with(func(o *Options) { o.Name = nodeName(0) }),
		"another cluster": with(func(o *Options) { o.Dir, o.Name = foreign.dir(1), "" }),
		"in use":          with(func(o *Options) { o.Dir = r.dir(0) }),
		"neither empty":   with(func(o *Options) { o.Dir = database }),
		"needs a token":   with(func(o *Options) { o.NATS, o.Token, o.Address, o.Peers = "", "", "0.0.0.0:1", []string{"127.0.0.1:1"} }),
		"either an addre": with(func(o *Options) { o.Address = "127.0.0.1:1" }),
	} {
		if want == "needs a token" && os.Getenv("SIMDB_TOKEN") != "" {
			continue
		}
		n, err := start(o, testTiming)
		if err == nil {
			err = errors.Join(n.Ready(t.Context()), n.Close())
		}
		if err == nil || !strings.Contains(err.Error(), want) && !(want == "in use" && errors.Is(err, simdb.ErrLocked)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	stranger := r.launch(with(func(o *Options) { o.Token = "guess" }))
	err := stranger.callNode(t.Context(), &status{Address: r.nodes[0].bus.Address}, call{}, simdb.Request{Stats: true}, nil)
	if !errors.Is(err, errBroken) {
		t.Errorf("a call with another token: got %v", err)
	}
	r.equal("those that answer its poll", stranger.takeCensus(t.Context(), nodeName(0)).has(nodeName(0)), false)
}

// selfSigned returns a configuration that has a certificate for 127.0.0.1, and trusts only that.
func (r *rig) selfSigned() *tls.Config {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	r.must(err)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	r.must(err)
	certificate, err := x509.ParseCertificate(der)
	r.must(err)
	config := &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	config.RootCAs.AddCert(certificate)
	return config
}

func TestThreeNodesWithTheirOwnNATS(t *testing.T) {
	t.Parallel()
	r := &rig{T: t, nodes: make([]*Node, 3)}
	r.options = Options{Dir: t.TempDir(), Shards: 2, Token: "secret", TLS: r.selfSigned()}
	var ports []net.Listener
	for range 4 {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		r.must(err)
		ports, r.options.Peers = append(ports, l), append(r.options.Peers, l.Addr().String())
	}
	r.addresses, r.options.Peers = r.options.Peers, r.options.Peers[:3]
	for i := range r.nodes {
		ports[i].Close()
		r.start(i)
	}
	r.settle()
	big := r.record("big", "CCO")
	big.Props = map[string]string{"text": strings.Repeat("x", 3<<20)}
	r.do(r.nodes[0], simdb.Request{Put: []graph.Record{big}})
	twin := r.options
	twin.Dir, twin.Name, twin.Address = t.TempDir(), nodeName(0), r.addresses[3]
	ports[3].Close()
	n := r.launch(twin)
	if err := errors.Join(n.Ready(t.Context()), n.Close()); err == nil || !strings.Contains(err.Error(), "under the name") {
		t.Errorf("a second node of one name: got %v", err)
	}
	r.settle()

	dead := layout.ShardOf(big.ID, 2) // which would be asked for it
	before := time.Now()
	r.eventually("all the log's servers are heard of", func() bool { return r.nodes[2].logSeenWhole(t.Context(), 0).After(before) })
	r.must(r.nodes[dead].Close())
	r.eventually("one is missed", func() bool { // for longer than any census takes
		return time.Since(r.nodes[2].logSeenWhole(t.Context(), 0)) > 2*testTiming.census
	})
	r.equal("its version", simdb.VersionOf(*r.do(r.nodes[2], simdb.Request{Scan: new(simdb.ScanOptions)})[0].Record), simdb.VersionOf(big))
	if testing.Short() {
		return
	}

	r.must(r.nodes[1-dead].Close())
	appends, err := r.nodes[2].conn.SubscribeSync("simdb.log.>")
	r.must(err)
	if err := (&view{Node: r.nodes[2]}).findFloors(t.Context(), 5*pollAgain, []int{0}); !errors.Is(err, simdb.ErrUnavailable) {
		t.Errorf("a read at a node that is cut off: got %v", err)
	}
	sent, _, err := appends.Pending()
	r.must(err)
	r.equal("the barriers that it sent", sent, 0)

	r.must(r.nodes[2].Close()) // and so they forget the dead one's name
	for _, i := range []int{1 - dead, 2, 3} {
		r.start(i)
	}
	r.must(errors.Join(r.nodes[2].Ready(t.Context()), r.nodes[3].Ready(t.Context())))
	r.do(r.nodes[2], simdb.Request{Retire: nodeName(dead)})
	r.must(r.nodes[2].Close())
	r.do(r.nodes[3], simdb.Request{Delete: []string{big.ID}}) // which needs the new node's copy of the log
}

package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/simdb"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/cluster/broker"
	"example.com/simdb/internal/cluster/bus"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/queue"
	"example.com/simdb/internal/cluster/replica"
)

// Options describe a node. Set either Address or NATS.
type Options struct {
	// Dir is the node's own folder, which is made if it is absent.
	Dir string
	// Name tells the node from the others, and is kept in Dir. A node that has lost its disk takes
	// its old place if it has its old name. By default that is its address, or with NATS a random one.
	Name string

	// Address is the host and port on which the node's own NATS server listens for the others.
	// Advertise is that at which they reach it, if it is another. Peers are those of the nodes
	// that found the cluster, or of any three for a node that joins it.
	Address, Advertise string
	Peers              []string
	// NATS is the URL of a NATS with JetStream, of version 2.12 or later, to use in place of that.
	NATS string

	// Shards and Replicas are fixed when the cluster is founded, by default at 3 each.
	// A node that joins leaves them 0, or gives the same.
	Shards, Replicas int

	// Token must be that of the other nodes. By default it is $SIMDB_TOKEN. It is also offered to
	// NATS, if that URL has no credentials.
	Token string
	// TLS, if not nil, has the node's certificate and the authority of the others'.
	TLS *tls.Config
	// CacheSize is that of [simdb.Options], for each replica.
	CacheSize int64
	// Logger, if not nil, is told of work and trouble in the background.
	Logger *slog.Logger
}

const mostShards, mostReplicas = 1024, 9

func (o *Options) validate() error {
	switch {
	case o.Dir == "":
		return badOption("Dir", "a node needs a folder")
	case (o.Address == "") == (o.NATS == ""), o.NATS != "" && (o.Advertise != "" || len(o.Peers) > 0):
		return badOption("Address", "a node needs either an address and its peers, or the URL of a NATS")
	case o.Shards < 0 || o.Shards > mostShards:
		return badOption("Shards", "a cluster cannot have %d shards: it has from 1 to %d", o.Shards, mostShards)
	case o.Replicas < 0 || o.Replicas > mostReplicas:
		return badOption("Replicas", "a shard cannot have %d replicas: it has from 1 to %d", o.Replicas, mostReplicas)
	case o.CacheSize < 0:
		return badOption("CacheSize", "the cache size %d is negative", o.CacheSize)
	case strings.ContainsFunc(o.Name, func(c rune) bool { return c <= ' ' || c > '~' }):
		return badOption("Name", "the name %q must be of ASCII, without spaces", o.Name)
	}
	return nil
}

func badOption(option, format string, args ...any) error {
	return &simdb.OptionError{Option: option, Err: fmt.Errorf(format, args...)}
}

// timing holds the waits that tests shorten.
type timing struct {
	read, write time.Duration // for a quorum
	census      time.Duration // for every node
	round, trim time.Duration // between those of the steward
}

var usualTiming = timing{read: 5 * time.Second, write: 30 * time.Second, census: time.Second, round: time.Second, trim: 10 * time.Second}

// A Node holds some replicas, and answers requests for the whole cluster. It is safe for concurrent use.
type Node struct {
	options Options
	timing  timing
	log     *slog.Logger
	folder  *folder
	name    string

	broker *broker.Broker // nil with the user's NATS
	conn   *nats.Conn
	js     jetstream.JetStream
	bus    *bus.Bus
	worker *queue.Worker
	peers  peers
	nearby atomic.Int32                    // the quick calls that its own replicas are answering in place
	schema atomic.Pointer[graphio.Options] // once it is fixed and known
	layout atomic.Pointer[layout.Layout]   // the last that the steward has read

	loading chan struct{} // has an item for each batch of a load that is being appended

	// These do not change once joined is closed.
	shards  int
	logs    []*journal.Log // by group
	layouts *layout.Store

	joined, ready chan struct{}
	life          context.Context
	end           context.CancelCauseFunc
	working       sync.WaitGroup
	close         func() error

	mu      sync.Mutex
	keepers map[int]*keeper // by group
}

// Start starts a node, which then finds the others in the background: see [Node.Ready].
func Start(opts *Options) (*Node, error) { return start(*cmp.Or(opts, new(Options)), usualTiming) }

func start(o Options, t timing) (*Node, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	o.Token = cmp.Or(o.Token, os.Getenv("SIMDB_TOKEN"))
	folder, err := openFolder(&o)
	if err != nil {
		return nil, err
	}
	n := &Node{
		options: o, timing: t, log: cmp.Or(o.Logger, slog.New(slog.DiscardHandler)), folder: folder, name: folder.Name,
		joined: make(chan struct{}), ready: make(chan struct{}), keepers: make(map[int]*keeper),
		peers: peers{heardAt: make(map[string]time.Time)}, loading: make(chan struct{}, mostLoading),
	}
	n.life, n.end = context.WithCancelCause(context.Background())
	n.close = sync.OnceValue(n.stop)
	if err = n.connect(); err == nil {
		n.bus = bus.New(n.conn, o.Token, bus.Handler{Answer: n.answerCall, Status: n.status, Heard: n.heard})
		n.worker = queue.NewWorker(n.conn, n.name)
		n.openReplicas()
		err = n.bus.Listen()
	}
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	n.working.Go(n.run)
	return n, nil
}

func (n *Node) brokerOptions() *broker.Options {
	o := &n.options
	return &broker.Options{
		Name: n.name, Dir: filepath.Join(o.Dir, "nats"), Address: o.Address, Advertise: o.Advertise, Peers: o.Peers, Token: o.Token, TLS: o.TLS,
		Logger: n.log, Namesake: n.metNamesake,
	}
}

func (n *Node) connect() (err error) {
	options := []nats.Option{
		nats.Name("simdb " + n.name), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.PingInterval(3 * time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.log.Warn("nats", "error", err) }),
	}
	if o := &n.options; o.NATS == "" {
		if n.broker, err = broker.Start(*n.brokerOptions()); err == nil {
			n.conn, err = n.broker.Connect(options...)
		}
	} else {
		if u, err := url.Parse(o.NATS); o.Token != "" && (err != nil || u.User == nil) {
			options = append(options, nats.Token(o.Token))
		}
		if o.TLS != nil {
			options = append(options, nats.Secure(o.TLS))
		}
		n.conn, err = nats.Connect(o.NATS, options...)
	}
	if err != nil {
		return fmt.Errorf("cannot start: %w", err)
	}
	n.js, err = jetstream.New(n.conn)
	return err
}

// Name returns that of the node.
func (n *Node) Name() string { return n.name }

// Ready returns once the node has joined the cluster, and has caught up with all that it is to
// hold. Another node may then be stopped. It fails if the node never can join, as with another
// number of shards, and if it can read no shard just now, as when it is cut off. Requests are
// answered from the moment that the node has joined.
func (n *Node) Ready(ctx context.Context) error {
	select {
	case <-n.ready:
	case <-n.life.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	return n.call(ctx, func(ctx context.Context) error {
		known, v := n.peers.known(), &view{Node: n}
		if slices.ContainsFunc(upTo(n.shards), func(shard int) bool { _, ok := known.roll(shard).Floor(); return ok }) {
			return nil
		} else if err := v.findFloors(ctx, n.timing.read, upTo(n.shards)); len(v.floors) == 0 {
			return err
		}
		return nil
	})
}

// Close cancels the requests that are running, waits for them, and stops the node. It stays a
// member of the cluster, and goes on when it is started again. Closing again does nothing more.
func (n *Node) Close() error { return n.close() }

func (n *Node) stop() error {
	n.mu.Lock()
	n.end(simdb.ErrClosed)
	n.mu.Unlock()
	if n.bus != nil {
		n.bus.Close()
	}
	n.working.Wait()
	for _, k := range n.keepers {
		k.closeReplica()
	}
	if n.conn != nil {
		n.conn.Close()
	}
	if n.broker != nil {
		n.broker.Close()
	}
	return n.folder.Close()
}

// call runs the body of a request, once the node has joined, with a context that Close ends.
func (n *Node) call(ctx context.Context, body func(context.Context) error) error {
	n.mu.Lock()
	err := context.Cause(n.life)
	if err == nil {
		n.working.Add(1)
		defer n.working.Done()
	}
	if n.mu.Unlock(); err != nil {
		return err
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(n.life, cancel)()
	select {
	case <-n.joined:
		err = body(limited)
	case <-time.After(n.timing.read):
		err = fmt.Errorf("%w: the node %s has not yet joined its cluster", simdb.ErrUnavailable, n.name)
	case <-limited.Done():
		err = limited.Err()
	}
	if err != nil {
		return cmp.Or(ctx.Err(), context.Cause(n.life), err)
	}
	return nil
}

// sleep reports whether ctx has lasted so long.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// groupName is that of the log and the folder of a group, among so many shards.
func groupName(group, shards int) string {
	if group == shards {
		return "catalogue"
	}
	return fmt.Sprint("shard-", group)
}

// catalogue returns the number of that group.
func (n *Node) catalogue() int { return n.shards }

// unavailable returns the error of a group that cannot serve.
func (n *Node) unavailable(group int, why error) error {
	if n.peers.known().roll(group).Disputed() {
		why = replica.ErrDiverged
	}
	return fmt.Errorf("%s is %w: %w", groupName(group, n.shards), simdb.ErrUnavailable, why)
}

// upTo returns the numbers from 0 that are below n.
func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// sideBySide calls do with each item at once, and returns the error of each.
func sideBySide[T any](items []T, do func(i int, item T) error) []error {
	errs := make([]error, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		if i < len(items)-1 {
			wg.Go(func() { errs[i] = do(i, item) })
		} else {
			errs[i] = do(i, item)
		}
	}
	wg.Wait()
	return errs
}

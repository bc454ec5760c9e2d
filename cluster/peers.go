package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/simdb/internal/cluster/layout"
	"example.com/simdb/internal/cluster/replica"
)

// A status is a node's answer to a poll.
type status struct {
	Node, Address string
	Server        string         // the id of its own NATS, if it has one
	Cluster       layout.Cluster // zero if it has joined none
	Replicas      map[int]replica.State
}

// serves reports whether any of its replicas is ready.
func (s *status) serves() bool {
	for _, state := range s.Replicas {
		if state.Ready {
			return true
		}
	}
	return false
}

// A census has the status of some nodes, by name.
type census map[string]*status

func (c census) has(node string) bool { return c[node] != nil }

func (c census) hasAll(nodes []string) bool {
	return !slices.ContainsFunc(nodes, func(node string) bool { return !c.has(node) })
}

func (c census) nodes() []string { return slices.Sorted(maps.Keys(c)) }

// cluster returns the one that any of the nodes has joined, or zero.
func (c census) cluster() (joined layout.Cluster) {
	for _, s := range c {
		joined = cmp.Or(joined, s.Cluster)
	}
	return joined
}

func (c census) roll(group int) replica.Roll {
	roll := make(replica.Roll, len(c))
	for node, s := range c {
		if state, ok := s.Replicas[group]; ok {
			roll[node] = state
		}
	}
	return roll
}

// peers is what a node has lately heard from all, itself included.
type peers struct {
	mu       sync.Mutex
	latest   census // is replaced, and never changed
	polls    map[uint64]chan *status
	number   uint64               // of the last poll
	stranger time.Time            // when a node with another token last answered
	heardAt  map[string]time.Time // when each node last did
}

// known returns the last status of each node that has not been silent since. It guides choices,
// and proves nothing: only the answers to a poll are known to be later than its start.
func (p *peers) known() census {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

func (p *peers) change(body func(census)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := make(census)
	maps.Copy(next, p.latest)
	body(next)
	p.latest = next
}

// allHeardSince returns the earliest of the times at which some nodes last answered a poll, however late.
func (p *peers) allHeardSince(nodes []string) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	since := time.Now()
	for _, node := range nodes {
		if at := p.heardAt[node]; at.Before(since) {
			since = at
		}
	}
	return since
}

// forget keeps calls from a node until it answers a poll.
func (p *peers) forget(node string) { p.change(func(c census) { delete(c, node) }) }

func (n *Node) status() []byte {
	s := status{Node: n.name, Address: n.bus.Address, Replicas: make(map[int]replica.State)}
	if n.broker != nil {
		s.Server = n.broker.ID()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	s.Cluster = n.folder.Cluster
	for group, k := range n.keepers {
		if r := k.replica.Load(); r != nil && n.life.Err() == nil {
			s.Replicas[group] = r.State()
		}
	}
	return replica.Encode(&s)
}

func (n *Node) heard(poll uint64, data []byte) {
	s, err := replica.Decode[status](data)
	if err != nil {
		n.peers.change(func(census) { n.peers.stranger = time.Now() })
		return
	}
	n.mu.Lock()
	own := n.folder.Cluster.ID
	if n.mu.Unlock(); own != "" && s.Cluster.ID != "" && s.Cluster.ID != own { // its replicas say nothing of ours
		return
	}
	if s.Node == n.name && s.Address != n.bus.Address {
		n.metNamesake()
		return
	}
	for _, state := range s.Replicas {
		if state.Schema != nil {
			n.schema.CompareAndSwap(nil, state.Schema)
		}
	}
	n.peers.change(func(c census) {
		c[s.Node], n.peers.heardAt[s.Node] = s, time.Now()
		select {
		case n.peers.polls[poll] <- s:
		default:
		}
	})
}

// metNamesake ends the node, unless it was there first.
func (n *Node) metNamesake() {
	select {
	case <-n.joined:
	default:
		n.end(fmt.Errorf("another node is running under the name %s", n.name))
	}
}

// A poll asks every node for its status, again and again.
type poll struct {
	*Node
	census  census // of those that have answered
	number  uint64
	answers chan *status
	ticker  *time.Ticker
}

const pollAgain = 200 * time.Millisecond

func (n *Node) startPoll() *poll {
	p := &poll{Node: n, census: make(census), answers: make(chan *status, 64+len(n.peers.known())), ticker: time.NewTicker(pollAgain)}
	n.peers.mu.Lock()
	if n.peers.number++; n.peers.polls == nil {
		n.peers.polls = make(map[uint64]chan *status)
	}
	p.number, n.peers.polls[n.peers.number] = n.peers.number, p.answers
	n.peers.mu.Unlock()
	n.bus.Poll(p.number)
	return p
}

func (p *poll) stop() {
	p.ticker.Stop()
	p.peers.mu.Lock()
	defer p.peers.mu.Unlock()
	delete(p.peers.polls, p.number)
}

// next waits for an answer, for the time to ask again, or for a signal. It returns false once ctx has ended.
func (p *poll) next(ctx context.Context, signal <-chan struct{}) bool {
	select {
	case s := <-p.answers:
		p.census[s.Node] = s
	case <-p.ticker.C:
		p.bus.Poll(p.number)
	case <-signal:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// takeCensus polls until some nodes, and all that are known, have answered, or for a while. It
// forgets the others.
func (n *Node) takeCensus(ctx context.Context, nodes ...string) census {
	nodes = slices.Concat(nodes, n.peers.known().nodes(), []string{n.name})
	limited, cancel := context.WithTimeout(ctx, n.timing.census)
	defer cancel()
	p := n.startPoll()
	defer p.stop()
	for !p.census.hasAll(nodes) && p.next(limited, nil) {
	}
	for _, node := range nodes {
		if !p.census.has(node) && ctx.Err() == nil {
			n.peers.forget(node)
		}
	}
	return p.census
}

package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"example.com/simdb"
	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/cluster/bus"
	"example.com/simdb/internal/cluster/replica"
)

// A sender takes the rows of an answer. Its error says that no more are wanted.
type sender = func(simdb.Row) error

// request has one replica of a group answer r.
func (v *view) request(ctx context.Context, group int, r simdb.Request, send sender) error {
	return v.ask(ctx, group, call{quick: r.Get != nil}, r, send)
}

// ask has one replica of a group answer a call. If that fails, another goes on with the rows that
// were not yet sent. So the answer is whole unless there is an error, which then names the group.
func (v *view) ask(ctx context.Context, group int, c call, r simdb.Request, send sender) error {
	c.Group, c.Floor = group, v.floors[group]
	sent := new(sentRows)
	pass := func(row simdb.Row) error { return sent.pass(row, send) }
	if answered, err := v.askNearby(ctx, &c, r, pass); answered {
		return err
	}
	sent.resume()
	message, err := c.encode(r)
	if err != nil {
		return err
	}
	race := race{Node: v.Node, call: &c, message: message, tried: make(map[string]bool), failure: errNoReplica}
	for polls := 0; ctx.Err() == nil; {
		a := race.run(ctx)
		if a == nil { // but what is known of the nodes may be out of date
			if polls++; polls > 1 && (v.partial || len(race.tried) > 0 || time.Duration(polls)*pollAgain > v.timing.read) {
				break
			}
			v.bus.Poll(0)
			sleep(ctx, pollAgain)
			clear(race.tried)
			continue
		}
		if err := a.each(pass); err != nil || !a.failed() {
			return cmp.Or(err, a.err)
		} else if race.failure = a.failure(); !sent.resume() {
			break
		}
	}
	return cmp.Or(ctx.Err(), v.unavailable(group, race.failure))
}

// askNearby spares a call the bus, which costs about a millisecond, if the node has a replica at the
// floor. The call must be light, or else quick while half of the node's cores are free of such
// calls. Otherwise the work is better spread.
func (v *view) askNearby(ctx context.Context, c *call, r simdb.Request, send sender) (answered bool, _ error) {
	local := v.atFloor(c.Group, c.Floor)
	if !c.quick && !c.light || local == nil {
		return false, nil
	} else if !c.light {
		defer v.nearby.Add(-1)
		if int(v.nearby.Add(1)) > mostNearby() {
			return false, nil
		}
	}
	err := v.dispatch(ctx, local, c, r, send)
	return !replica.IsLocal(err), err
}

func mostNearby() int { return max(parallel.Workers()/2, 1) }

// atFloor returns the node's replica of a group if that is ready and has reached a floor, and otherwise nil.
func (n *Node) atFloor(group int, floor uint64) *replica.Replica {
	if local := n.local(group); local != nil {
		if s := local.State(); s.Ready && s.Position >= floor {
			return local
		}
	}
	return nil
}

// A race finds a replica that answers. It asks another beside one that is overdue, which is a
// hedged request (Dean and Barroso, 2013).
type race struct {
	*Node
	call    *call
	message []byte
	tried   map[string]bool
	failure error // the last
}

// slowAnswer is the time after which a quick call is hedged even if its replica is alive.
const slowAnswer = 750 * time.Millisecond

// run returns the first attempt to give a row or an outcome, or nil if none is left.
func (r *race) run(ctx context.Context) (winner *attempt) {
	var attempts []*attempt
	defer func() {
		for _, a := range attempts {
			if a != winner {
				a.stream.Close()
			}
		}
	}()
	begun, over, running := make(chan *attempt), make(chan struct{}), 0
	defer close(over)
	start := func() {
		if peer := r.choose(); peer != nil {
			a := r.dial(ctx, peer, r.message)
			attempts, running, r.tried[peer.Node] = append(attempts, a), running+1, true
			go func() {
				a.advance()
				select {
				case begun <- a:
				case <-over:
				}
			}()
		}
	}
	watch := time.NewTicker(40 * time.Millisecond)
	defer watch.Stop()
	for start(); running > 0; {
		select {
		case a := <-begun:
			if !a.failed() {
				return a
			}
			running, r.failure = running-1, a.failure()
			start()
		case <-watch.C:
			if last := attempts[len(attempts)-1]; last.stream.Overdue() {
				r.peers.forget(last.node)
				start()
			} else if r.call.quick && time.Since(last.start) > slowAnswer {
				start()
			}
		}
	}
	return nil
}

// choose returns a node with a replica that is ready and has not been tried, or nil. It prefers
// those that have reached the floor. Beyond that, each group has its own order, which spreads the
// work and keeps a replica's cache warm.
func (r *race) choose() *status {
	known := r.peers.known()
	roll := known.roll(r.call.Group)
	nodes := readyIn(roll)
	if len(nodes) > 0 {
		first := r.call.Group % len(nodes)
		nodes = slices.DeleteFunc(slices.Concat(nodes[first:], nodes[:first]), func(node string) bool { return r.tried[node] })
	}
	if len(nodes) == 0 {
		return nil
	}
	return known[nodes[max(0, slices.IndexFunc(nodes, func(node string) bool { return roll[node].Position >= r.call.Floor }))]]
}

var errBroken = errors.New("the call broke off")

// An attempt is a call to one node.
type attempt struct {
	node   string
	start  time.Time
	stream *bus.Stream
	rows   *rowReader

	row   simdb.Row // the last that was read, unless it has ended
	ended bool
	err   error
}

func (n *Node) dial(ctx context.Context, peer *status, message []byte) *attempt {
	stream := n.bus.Call(ctx, peer.Address, message)
	return &attempt{node: peer.Node, start: time.Now(), stream: stream, rows: newRowReader(stream)}
}

func (a *attempt) advance() {
	row, err := a.rows.read()
	switch a.row, a.ended = row.Row, err != nil || row.End || row.Error != nil; {
	case err != nil:
		a.err = fmt.Errorf("%w: %v", errBroken, cmp.Or(a.stream.Err(), err))
	case row.Error != nil:
		a.err = &row.Error.Failure
	}
}

// each passes on the rows from the last that was read, and closes the attempt. Its error is that of send.
func (a *attempt) each(send sender) error {
	defer a.stream.Close()
	for ; !a.ended; a.advance() {
		if err := send(a.row); err != nil {
			return err
		}
	}
	return nil
}

// failed reports whether it has ended in an error that another replica might not give.
func (a *attempt) failed() bool {
	return errors.Is(a.err, errBroken) || errors.Is(a.err, simdb.ErrUnavailable) || replica.IsLocal(a.err)
}

func (a *attempt) failure() error { return fmt.Errorf("%s: %v", a.node, a.err) }

// callNode has one node answer a call, whatever becomes of that.
func (n *Node) callNode(ctx context.Context, peer *status, c call, r simdb.Request, send sender) error {
	message, err := c.encode(r)
	if err != nil {
		return err
	}
	a := n.dial(ctx, peer, message)
	a.advance()
	if err := cmp.Or(a.each(send), ctx.Err()); err != nil {
		return err
	} else if errors.Is(a.err, errBroken) {
		n.peers.forget(peer.Node)
	}
	return a.err
}

// sentRows lets an answer go on from another replica, whose rows may come in another order.
type sentRows struct {
	hashes []xxh3.Uint128       // of their identities
	lost   bool                 // there were too many, or pieces of a file
	skip   map[xxh3.Uint128]int // the rows of this attempt that an earlier one has sent
}

const mostSentRows = 4 << 20

func (s *sentRows) pass(row simdb.Row, send sender) error {
	hash := xxh3.HashString128(identityOf(row))
	if s.skip[hash] > 0 {
		s.skip[hash]--
		return nil
	}
	if s.lost = s.lost || len(s.hashes) == mostSentRows || row.Bytes != nil && row.Name == ""; !s.lost {
		s.hashes = append(s.hashes, hash)
	}
	return send(row)
}

// resume readies s for another attempt, and reports whether there can be one.
func (s *sentRows) resume() bool {
	s.skip = make(map[xxh3.Uint128]int, len(s.hashes))
	for _, hash := range s.hashes {
		s.skip[hash]++
	}
	return !s.lost
}

// identityOf returns what a row is about. Those that share it come in one order from every replica.
func identityOf(row simdb.Row) string {
	switch {
	case row.Record != nil:
		return row.Record.ID
	case row.Match != nil:
		return fmt.Sprint(row.Match.Pattern, " ", row.Match.ID)
	case row.NearPair != nil:
		return fmt.Sprintf("%q%q", row.NearPair.A.ID, row.NearPair.B.ID)
	case row.Pair != nil:
		return fmt.Sprintf("%q%q", row.Pair.A, row.Pair.B)
	case row.Group != nil:
		return strings.Join(row.Group, "\x00")
	}
	return row.Name
}

package replica

import (
	"slices"

	"example.com/simdb/graph/graphio"
)

// A Config says which replicas of a group count. Others may follow its log, to become members.
//
// A write is acknowledged once a write quorum of the members, as its entry leaves them, have it on
// disk. So a read quorum of the members, if they are ready, include one that has it.
//
// Members change in two entries. The first only sets Moving, and the second is sent once the first
// is acknowledged. A read takes the Config of the furthest replica that it has heard from, and
// trusts a quorum of that only if it is not Moving. Then it misses no write: one under the same
// members was made by a quorum that meets its own, and so, before any under others, was the entry
// that set Moving.
type Config struct {
	Epoch   uint64
	Members []string
	Moving  bool
}

func (c Config) writeQuorum() int { return (len(c.Members) + 1) / 2 }

func (c Config) count(has func(node string) bool) (n int) {
	for _, node := range c.Members {
		if has(node) {
			n++
		}
	}
	return n
}

// CanWrite reports whether the members that pass a test are a write quorum.
func (c Config) CanWrite(has func(node string) bool) bool {
	return len(c.Members) > 0 && c.count(has) >= c.writeQuorum()
}

// CanRead reports whether they are a read quorum.
func (c Config) CanRead(has func(node string) bool) bool {
	return len(c.Members) > 0 && !c.Moving && c.count(has)+c.writeQuorum() > len(c.Members)
}

// Has reports whether a node is a member.
func (c Config) Has(node string) bool { return slices.Contains(c.Members, node) }

// A Head is what a replica has made of its log, beside its records and pairs.
type Head struct {
	Position uint64 // the sequence number up to which it has applied the log
	Config   Config
	Schema   *graphio.Options
	Model    Model
}

// A State is what a replica tells the other nodes.
type State struct {
	Head
	Graphs int
	// Ready says that it has caught up with the log since it was opened. Until then it may lack
	// writes that it once acknowledged, as after the loss of a disk, and counts for no read.
	Ready bool
	// Diverged says that it has applied entries which the log has since lost. It is then not ready.
	Diverged bool
	// Embedding says that its model may still lack the embeddings of its graphs.
	Embedding bool
}

// A Roll has the state of each replica of a group that has answered a poll, by node.
type Roll map[string]State

// Furthest returns the state with the highest position in the log, or the zero state.
func (r Roll) Furthest() (furthest State) {
	for _, s := range r {
		if s.Position > furthest.Position && !s.Diverged {
			furthest = s
		}
	}
	return furthest
}

// IsReady reports whether a node has a replica that can serve.
func (r Roll) IsReady(node string) bool { return r[node].Ready && !r.Disputed() }

// Disputed reports whether the log has lost entries that may have been acknowledged. To have caught
// up with it then proves nothing. They were not if a read quorum of the members never had them.
func (r Roll) Disputed() bool {
	for _, s := range r {
		if s.Diverged {
			return !r.Furthest().Config.CanRead(func(node string) bool { return r[node].Ready })
		}
	}
	return false
}

// Floor returns a position at which a replica has every write that was acknowledged before the
// poll, if the roll proves one.
func (r Roll) Floor() (position uint64, ok bool) {
	furthest := r.Furthest()
	return furthest.Position, furthest.Config.CanRead(r.IsReady)
}

// Held returns the position up to which the log is needed by no replica in the roll, and whether
// that has all the members. It is 0 unless a write quorum of them vouch for it.
func (r Roll) Held() (position uint64, byAll bool) {
	furthest := r.Furthest()
	if !furthest.Config.CanWrite(r.IsReady) {
		return 0, false
	}
	position = furthest.Position
	for _, s := range r {
		if !s.Diverged { // which will not go on
			position = min(position, s.Position)
		}
	}
	return position, furthest.Config.count(r.IsReady) == len(furthest.Config.Members)
}

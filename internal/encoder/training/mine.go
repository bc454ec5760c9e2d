package training

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/base/vec"
	"example.com/simdb/internal/encoder/network"
)

// A neighbourhood is a graph and some of its nearest, with every pair of them labelled.
const (
	Neighbourhood = 12
	DeepestRank   = 64 // from which a member is drawn
)

// DrawRank returns one below n, or 0. Ranks are log-uniform, which covers the few
// true neighbours as well as the many that must be told from them.
func DrawRank(n int, random *rand.Rand) int {
	return int(math.Pow(float64(n+1), random.Float64())) - 1
}

// The student mines so many times, at even steps through the first part of its schedule.
const (
	miningRounds = 4
	miningEnds   = 0.6
)

// A mining is the rounds of one stage. Under a budget they borrow a third of it, and
// pay back what they do not use.
type mining struct {
	rounds int            // that are left
	each   time.Duration  // the limit on one, or 0
	budget *time.Duration // of the stage's steps
}

func newMining(stage *Stage, budget *time.Duration) *mining {
	m := &mining{budget: budget}
	if stage.Mined > 0 {
		m.rounds = miningRounds
	}
	if *budget > 0 {
		m.each = *budget/3/miningRounds + 1
		m.repay(-time.Duration(m.rounds) * m.each)
	}
	return m
}

func (m *mining) repay(d time.Duration) { *m.budget = max(*m.budget+d, 1) }

// ifDue mines a round if so much of the schedule is done, and returns the time that it took.
func (m *mining) ifDue(ctx context.Context, r *run, done float64) (time.Duration, error) {
	if m.rounds == 0 || done < miningEnds*float64(miningRounds-m.rounds)/(miningRounds-1) {
		return 0, nil
	}
	start := time.Now()
	err := r.mine(ctx, r.stage.Mined/miningRounds, m.each)
	took := time.Since(start)
	if m.rounds--; m.each > 0 {
		if m.repay(m.each - took); took > 2*m.each { // encoding alone overruns, so no more
			m.repay(time.Duration(m.rounds) * m.each)
			m.rounds = 0
		}
	}
	return took, err
}

// mine is hard-negative mining. It adds neighbourhoods as the network now sees them, with about
// so many pairs, or those that a limit on its time allows. They hold the graphs that it wrongly takes for near.
func (r *run) mine(ctx context.Context, pairs int, limit time.Duration) error {
	s, deadline := r.set, deadlineIn(limit)
	pool := graphsOf(s, s.examples)
	if err := r.current.encode(ctx, s, pool, r.shards); err != nil {
		return err
	}
	net := r.current.Trained
	net.Quantiser = network.NewQuantiser(r.current.embeddings, pool)
	var stored []byte
	for _, g := range pool {
		stored = net.Store(stored, r.current.embeddings.Row(int(g)), 0)
	}
	seed, keys := r.random.Uint64(), make([][]uint32, parallel.Workers())
	return s.addGroups(ctx, deadline, 2*pairs/(Neighbourhood*(Neighbourhood-1))+1, func(worker, i int) []int32 {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		anchor := random.IntN(len(pool))
		keys[worker] = slices.Grow(keys[worker][:0], len(pool))[:len(pool)]
		vec.WeightedSAD(keys[worker], stored, (*[vec.SADWidth]byte)(stored[anchor*vec.SADWidth:]), net.Quantiser.Weights())
		near := least(keys[worker], DeepestRank)
		group := []int32{pool[anchor]}
		for len(group) < Neighbourhood && len(near) > 0 {
			rank := DrawRank(len(near), random)
			if near[rank] != anchor {
				group = append(group, pool[near[rank]])
			}
			near = slices.Delete(near, rank, rank+1)
		}
		return group
	})
}

// least returns the places of the n least distances, in order.
func least(distances []uint32, n int) (places []int) {
	for i, d := range distances {
		if len(places) == n && d >= distances[places[n-1]] {
			continue
		}
		at, _ := slices.BinarySearchFunc(places, d, func(place int, d uint32) int { return int(distances[place]) - int(d) })
		places = slices.Insert(places[:min(len(places), n-1)], at, i)
	}
	return places
}

// A deadline is a time, or zero for none.
type deadline time.Time

// deadlineIn returns none for a limit of 0.
func deadlineIn(limit time.Duration) deadline {
	if limit == 0 {
		return deadline{}
	}
	return deadline(time.Now().Add(limit))
}

func (d deadline) passed() bool { return !time.Time(d).IsZero() && time.Now().After(time.Time(d)) }

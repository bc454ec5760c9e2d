package cluster

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/simdb"
	"example.com/simdb/internal/cluster/journal"
	"example.com/simdb/internal/cluster/replica"
)

// newSlowLog returns a log whose messages go to a function, and a context that ends a test which hangs.
func newSlowLog(t *testing.T, take nats.MsgHandler) (context.Context, *rig, jetstream.JetStream, *journal.Log) {
	t.Parallel()
	r := &rig{T: t}
	r.startNATS()
	conn, err := nats.Connect(r.options.NATS)
	r.must(err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	r.must(err)
	_, err = conn.Subscribe("simdb.log.slow", take)
	r.must(err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, r, js, journal.New(js, "slow")
}

func acknowledge(m *nats.Msg) { m.Respond([]byte(`{"seq":7}`)) }

func TestAnAppendTakesALateAnswer(t *testing.T) {
	var first *nats.Msg
	ctx, r, _, log := newSlowLog(t, func(m *nats.Msg) { // answers only the first attempt, once there is another
		if first == nil {
			first = m
		} else {
			acknowledge(first)
		}
	})
	sequence, err := log.Barrier(ctx)
	r.must(err)
	r.equal("its sequence number", sequence, uint64(7))
}

func TestALargeEntryIsSentAgainOnlyOnceTheLogAnswers(t *testing.T) {
	seen := 0
	ctx, r, _, log := newSlowLog(t, func(m *nats.Msg) { // loses two messages
		if seen++; (seen == 2 || seen == 3) && len(m.Data) > 100 {
			t.Errorf("message %d has %d bytes", seen, len(m.Data))
		}
		if seen > 2 {
			acknowledge(m)
		}
	})
	_, err := log.Append(ctx, journal.NewID(), make([]byte, 64<<10))
	r.must(err)
}

func TestALoadWaitsForALogThatIsOnlySlow(t *testing.T) {
	const patience = time.Second
	ctx, r, js, log := newSlowLog(t, func(m *nats.Msg) { time.AfterFunc(2*patience, func() { acknowledge(m) }) })
	n := &Node{timing: timing{write: patience}, shards: 1, logs: []*journal.Log{log}, loading: make(chan struct{}, 1)}
	batch := &replica.Entry{Load: new(replica.Load)}
	if _, err := n.append(ctx, 0, batch); !errors.Is(err, simdb.ErrUnavailable) {
		t.Errorf("with no leader, a load got %v", err)
	}
	_, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: "simdb-slow", Subjects: []string{"elsewhere"}})
	r.must(err)
	r.eventually("a load outwaits another write", func() bool { // on a busy machine the leader may be late too
		errs := sideBySide([]*replica.Entry{batch, {}}, func(_ int, e *replica.Entry) error { _, err := n.append(ctx, 0, e); return err })
		return errs[0] == nil && errors.Is(errs[1], simdb.ErrUnavailable)
	})
}

package cluster

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"

	"example.com/simdb/internal/cluster/bus"
)

// The tests of package bus are here, so that NATS is linked into one test less.

func newBuses(t *testing.T, answer func(context.Context, []byte, io.Writer)) (r *rig, caller, callee *bus.Bus, conn *nats.Conn) {
	t.Parallel()
	r = &rig{T: t}
	r.startNATS()
	conn, err := nats.Connect(r.options.NATS)
	r.must(err)
	t.Cleanup(conn.Close)
	caller, callee = bus.New(conn, "", bus.Handler{}), bus.New(conn, "", bus.Handler{Answer: answer})
	for _, b := range []*bus.Bus{caller, callee} {
		r.must(b.Listen())
		t.Cleanup(b.Close)
	}
	return r, caller, callee, conn
}

func TestACallHasAnyLength(t *testing.T) {
	_, caller, callee, _ := newBuses(t, func(_ context.Context, request []byte, answer io.Writer) { answer.Write(request) })
	for _, size := range []int{0, 1, smallPayload, 50 * smallPayload} {
		request := bytes.Repeat([]byte("0123456"), size)[:size]
		call := caller.Call(t.Context(), callee.Address, request)
		got, err := io.ReadAll(call)
		if call.Close(); err != nil || !bytes.Equal(got, request) {
			t.Errorf("%d bytes came back as %d, with the error %v", size, len(got), err)
		}
	}
}

func TestAnAnswerWaitsForItsReaderAndEndsWithIt(t *testing.T) {
	var written atomic.Int64
	ended := make(chan struct{})
	_, caller, callee, _ := newBuses(t, func(ctx context.Context, _ []byte, answer io.Writer) {
		defer close(ended)
		for ctx.Err() == nil {
			n, _ := answer.Write(make([]byte, 1000))
			written.Add(int64(n))
		}
	})
	call := caller.Call(t.Context(), callee.Address, nil)
	const wanted = 100 * smallPayload
	if _, err := io.CopyN(io.Discard, call, wanted); err != nil {
		t.Fatal(err)
	}
	call.Close()
	if <-ended; written.Load() > wanted+10*smallPayload {
		t.Errorf("%d bytes were written, for %d that were read", written.Load(), wanted)
	}
}

func TestALostMessageIsAnError(t *testing.T) {
	r, caller, _, conn := newBuses(t, nil)
	const hasData, isLast = 2, 4
	frame := func(flags, sent byte) []byte { return []byte{0: flags, 16: sent, 25: 'x'} }
	for what, frames := range map[string][][]byte{
		"none": {frame(hasData, 1), frame(hasData|isLast, 2)}, "the first": {frame(hasData|isLast, 2)}, "the last": {frame(hasData, 1), frame(0, 2)},
	} {
		address := nats.NewInbox()
		_, err := conn.Subscribe(address, func(m *nats.Msg) {
			for _, f := range frames {
				copy(f[1:9], m.Data[1:]) // the number of the call
				conn.PublishRequest(m.Reply, address, f)
			}
			frames = nil
		})
		r.must(err)
		call := caller.Call(t.Context(), address, nil)
		_, err = io.ReadAll(call)
		if call.Close(); (err == nil) != (what == "none") || err != nil && err.Error() != "a message was lost" {
			t.Errorf("with %s lost, the error is %v", what, err)
		}
	}
}

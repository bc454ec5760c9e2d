// Package bus carries calls and polls between nodes, over core NATS. That delivers a sender's
// messages in order, at most once, and only up to a size. A call adds what is missing: any
// length, flow control, cancellation, and an error if a message or the other end is lost.
package bus

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
)

// A Handler is a node, as the others see it.
type Handler struct {
	// Answer runs on a goroutine of its own. Its context ends if the caller leaves or falls silent.
	Answer func(ctx context.Context, request []byte, answer io.Writer)
	// Status answers a poll, at once, and must not be empty.
	Status func() []byte
	// Heard is given every answer to this node's polls, also one that comes late. It is empty if
	// it is from a node with another token.
	Heard func(poll uint64, status []byte)
}

// A Bus is one process's end of the bus.
type Bus struct {
	// Address is new at each start, so nothing that was meant for an earlier process arrives.
	Address string

	conn    *nats.Conn
	token   []byte
	handler Handler

	mu        sync.Mutex
	streams   map[streamKey]*Stream
	calls     uint64
	closed    bool
	answering sync.WaitGroup
}

// A streamKey names a call by the other end, which end that is, and the caller's number for it.
type streamKey struct {
	peer   string
	caller bool // this end
	number uint64
}

const pollSubject = "simdb.poll"

// New returns a bus that does not yet listen.
func New(conn *nats.Conn, token string, h Handler) *Bus {
	return &Bus{Address: "simdb.node." + rand.Text()[:12], conn: conn, token: []byte(token), handler: h, streams: make(map[streamKey]*Stream)}
}

// Listen starts to take calls and polls.
func (b *Bus) Listen() error {
	for subject, handle := range map[string]nats.MsgHandler{b.Address: b.receive, b.Address + ".*": b.hear, pollSubject: b.answerPoll} {
		sub, err := b.conn.Subscribe(subject, handle)
		if err == nil {
			err = sub.SetPendingLimits(-1, -1) // the windows of the calls limit it
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close ends all calls, and waits for the answers that are being made.
func (b *Bus) Close() {
	b.mu.Lock()
	streams := b.streams
	b.closed, b.streams = true, nil
	b.mu.Unlock()
	for _, s := range streams {
		s.Close()
	}
	b.answering.Wait()
}

// proof shows that the node at an address has the token.
func (b *Bus) proof(address string) []byte {
	mac := hmac.New(sha256.New, b.token)
	mac.Write([]byte(address))
	return mac.Sum(nil)
}

// Poll asks every node, this one too, for its status. The number comes back with the answers.
func (b *Bus) Poll(number uint64) {
	reply := b.Address + "." + strconv.FormatUint(number, 10)
	_ = b.conn.PublishRequest(pollSubject, reply, b.proof(reply)) // like any lost poll, it is sent again
}

func (b *Bus) answerPoll(m *nats.Msg) {
	var status []byte
	if hmac.Equal(m.Data, b.proof(m.Reply)) {
		status = b.handler.Status()
	}
	_ = b.conn.Publish(m.Reply, status)
}

func (b *Bus) hear(m *nats.Msg) {
	if number, err := strconv.ParseUint(strings.TrimPrefix(m.Subject, b.Address+"."), 10, 64); err == nil && m.Header == nil {
		b.handler.Heard(number, m.Data)
	}
}

// Call sends a request to the node at an address, and returns its answer, which must be closed.
// Any failure comes out in reading that.
func (b *Bus) Call(ctx context.Context, address string, request []byte) *Stream {
	b.mu.Lock()
	b.calls++
	s := b.open(ctx, streamKey{address, true, b.calls})
	b.mu.Unlock()
	go func() {
		_, _ = s.Write(b.proof(b.Address))
		_, _ = s.Write(request)
		s.closeWrite()
	}()
	return s
}

// A frame is a message of a call: its flags, the call's number, how many frames with data its sender
// has sent and has read, and perhaps data.
type frame struct {
	flags      byte
	number     uint64
	sent, read uint64
	data       []byte
}

const (
	fromCaller = 1 << iota
	hasData
	isLast  // of the data
	isReset // the sender knows the call no more

	headerSize = 1 + 3*8
)

func (b *Bus) send(to string, f frame) error {
	data := append(make([]byte, 0, headerSize+len(f.data)), f.flags)
	for _, n := range [...]uint64{f.number, f.sent, f.read} {
		data = binary.BigEndian.AppendUint64(data, n)
	}
	return b.conn.PublishRequest(to, b.Address, append(data, f.data...))
}

func (b *Bus) receive(m *nats.Msg) {
	if len(m.Data) < headerSize { // NATS says that a frame found nobody, but not which
		return
	}
	be := binary.BigEndian
	f := frame{m.Data[0], be.Uint64(m.Data[1:]), be.Uint64(m.Data[9:]), be.Uint64(m.Data[17:]), m.Data[headerSize:]}
	key := streamKey{m.Reply, f.flags&fromCaller == 0, f.number}
	b.mu.Lock()
	s := b.streams[key]
	if s == nil && !b.closed && !key.caller && f.flags&hasData != 0 && f.sent == 1 &&
		len(f.data) >= sha256.Size && hmac.Equal(f.data[:sha256.Size], b.proof(m.Reply)) {
		s, f.data = b.open(context.Background(), key), f.data[sha256.Size:]
		b.answering.Go(func() { b.answer(s) })
	}
	b.mu.Unlock()
	if s != nil {
		s.receive(f)
	} else if f.flags&isReset == 0 {
		_ = b.send(m.Reply, frame{flags: isReset | ^f.flags&fromCaller, number: f.number}) // or else it times out
	}
}

func (b *Bus) answer(s *Stream) {
	defer s.Close()
	if request, err := io.ReadAll(s); err == nil {
		b.handler.Answer(s.ctx, request, s)
		s.closeWrite()
	}
}

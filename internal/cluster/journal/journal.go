// Package journal is the log of one group of replicas: a JetStream stream of entries of any size.
//
// It uses no consumers. They are made by JetStream's leader, and may be placed on a dead server,
// so a failure would stall them for longer than it does the stream. In their place the stream
// republishes each message that it has committed, and a reader that misses one asks for it.
package journal

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// An ID names an entry. An entry that was sent again may be in a log more than once.
type ID [16]byte

// NewID returns a random one.
func NewID() (id ID) {
	rand.Read(id[:])
	return id
}

// A Piece is a message of a log. Those of one entry follow each other.
type Piece struct {
	Sequence     uint64
	Entry        ID
	Index, Count int
	Data         []byte
}

const (
	headerSize = len(ID{}) + 2 + 2
	mostPieces = 1000 // that JetStream commits at once

	attemptTime = time.Second
	largeEntry  = 64 << 10 // bytes
)

var (
	// ErrNoLog says that the stream does not exist.
	ErrNoLog = jetstream.ErrStreamNotFound
	// ErrNoPiece says that a sequence number has been trimmed, or is yet to come.
	ErrNoPiece = jetstream.ErrMsgNotFound
	// ErrTooLarge says that an entry was not sent.
	ErrTooLarge = errors.New("too much for one write: write less at a time, or use a load")
)

// A Log is safe for concurrent use.
type Log struct {
	js                       jetstream.JetStream
	name, subject, committed string
	stream                   atomic.Pointer[jetstream.Stream]
}

// New returns the log with a name, which need not exist yet.
func New(js jetstream.JetStream, name string) *Log {
	return &Log{js: js, name: "simdb-" + name, subject: "simdb.log." + name, committed: "simdb.committed." + name}
}

// Create makes the stream, with so many copies, to start after a sequence number.
func (l *Log) Create(ctx context.Context, copies int, after uint64) error {
	config := jetstream.StreamConfig{
		Name: l.name, Subjects: []string{l.subject}, Replicas: copies, Storage: jetstream.FileStorage, AllowAtomicPublish: true,
		RePublish: &jetstream.RePublish{Source: l.subject, Destination: l.committed},
	}
	if after > 0 {
		config.FirstSeq = after + 1
	}
	_, err := l.js.CreateStream(ctx, config)
	return err
}

// An Extent says what a log holds. If that is nothing, First is beyond Last.
type Extent struct {
	First, Last, Bytes uint64
	Absent             int // of its copies
}

// Extent asks the log's leader.
func (l *Log) Extent(ctx context.Context) (Extent, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*attemptTime)
	defer cancel()
	s, err := l.js.Stream(ctx, l.name)
	if err != nil {
		return Extent{}, err
	}
	l.stream.Store(&s)
	info := s.CachedInfo()
	extent := Extent{max(info.State.FirstSeq, 1), info.State.LastSeq, info.State.Bytes, 0}
	if c := info.Cluster; c != nil && info.Config.Replicas > 1 {
		if c.Leader == "" {
			return Extent{}, errors.New("it has no leader")
		}
		extent.Absent = info.Config.Replicas - 1
		for _, copy := range c.Replicas {
			if extent.Absent > 0 && (copy.Current || !copy.Offline && copy.Active < 10*time.Second) {
				extent.Absent--
			}
		}
	}
	return extent, nil
}

// ask makes a request of the log's leader.
func (l *Log) ask(ctx context.Context, request func(context.Context, jetstream.Stream) error) error {
	if l.stream.Load() == nil {
		if _, err := l.Extent(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 2*attemptTime)
	defer cancel()
	return request(ctx, *l.stream.Load())
}

// Get returns the piece with a sequence number.
func (l *Log) Get(ctx context.Context, sequence uint64) (p Piece, err error) {
	err = l.ask(ctx, func(ctx context.Context, s jetstream.Stream) error {
		m, err := s.GetMsg(ctx, sequence)
		if err == nil {
			p = pieceOf(sequence, m.Data)
		}
		return err
	})
	return p, err
}

// Trim drops the pieces before a sequence number.
func (l *Log) Trim(ctx context.Context, before uint64) error {
	if before <= 1 { // to JetStream, 0 is all
		return nil
	}
	return l.ask(ctx, func(ctx context.Context, s jetstream.Stream) error {
		return s.Purge(ctx, jetstream.WithPurgeSequence(before))
	})
}

// A Watch is told of pieces as they are committed.
type Watch struct {
	Pieces <-chan Piece // lacks those that found no room

	conn       *nats.Conn
	sub        *nats.Subscription
	reconnects uint64
	rewound    atomic.Bool
}

// Watch returns one, which must be stopped.
func (l *Log) Watch() (_ *Watch, err error) {
	pieces, last := make(chan Piece, 32), uint64(0)
	w := &Watch{Pieces: pieces, conn: l.js.Conn(), reconnects: l.js.Conn().Stats().Reconnects}
	w.sub, err = w.conn.Subscribe(l.committed, func(m *nats.Msg) {
		sequence, err := strconv.ParseUint(m.Header.Get(jetstream.SequenceHeader), 10, 64)
		if err != nil {
			return
		} else if sequence <= last {
			w.rewound.Store(true)
		}
		last = sequence
		select {
		case pieces <- pieceOf(sequence, m.Data):
		default:
		}
	})
	return w, err
}

// Interrupted reports whether a sequence number has come again, or the connection has broken.
// A NATS that does not sync each write may then have lost the end of the log.
func (w *Watch) Interrupted() bool {
	return w.rewound.Load() || w.conn.Stats().Reconnects != w.reconnects
}

// Stop ends the watch.
func (w *Watch) Stop() { _ = w.sub.Unsubscribe() } // it fails if the connection is closed

// pieceOf takes a message that is too short for an empty entry.
func pieceOf(sequence uint64, data []byte) Piece {
	if len(data) < headerSize {
		return Piece{Sequence: sequence, Count: 1}
	}
	return Piece{sequence, ID(data), int(binary.BigEndian.Uint16(data[16:])), int(binary.BigEndian.Uint16(data[18:])), data[headerSize:]}
}

// Append returns the sequence number of an entry's last piece, once most copies of the log have it
// on disk. It tries until ctx ends, so the entry may be there several times, and also if it fails.
//
// Copies of a large entry would make a slow log slower. So while an attempt is unanswered, the next
// waits for an empty entry to get through. The log answers in order, so the first is then lost.
func (l *Log) Append(ctx context.Context, id ID, entry []byte) (uint64, error) {
	const room = 1024 // for headers
	pieces := slices.Collect(slices.Chunk(entry, max(int(l.js.Conn().MaxPayload())-room, room)))
	if len(pieces) > mostPieces {
		return 0, ErrTooLarge
	} else if len(pieces) == 0 {
		pieces = [][]byte{nil}
	}
	type outcome struct {
		sequence uint64
		err      error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes, again := make(chan outcome), time.NewTimer(0)
	defer again.Stop()
	patience, failure, running := attemptTime+attemptTime*time.Duration(len(entry))/(1<<19), error(context.DeadlineExceeded), 0
	for {
		select {
		case <-again.C: // an earlier attempt goes on, since its log may only be slow
			again.Reset(patience + patience*time.Duration(running)/10)
			probe := running > 0 && len(entry) >= largeEntry
			running++
			go func() {
				var o outcome
				if probe {
					_, o.err = l.publish(ctx, NewID(), [][]byte{nil})
				}
				if o.err == nil {
					o.sequence, o.err = l.publish(ctx, id, pieces)
				}
				select {
				case outcomes <- o:
				case <-ctx.Done():
				}
			}()
		case o := <-outcomes:
			if running, failure = running-1, o.err; failure == nil {
				return o.sequence, nil
			}
			again.Reset(50 * time.Millisecond)
		case <-ctx.Done():
			return 0, fmt.Errorf("its log does not answer: %v", failure)
		}
	}
}

// publish sends several pieces as an atomic batch, which needs NATS 2.12.
func (l *Log) publish(ctx context.Context, id ID, pieces [][]byte) (uint64, error) {
	conn, batch := l.js.Conn(), rand.Text()
	var ack struct {
		Sequence uint64 `json:"seq"`
		Error    *jetstream.APIError
	}
	for i, piece := range pieces {
		m := nats.NewMsg(l.subject)
		m.Data = append(make([]byte, 0, headerSize+len(piece)), id[:]...)
		m.Data = append(binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(m.Data, uint16(i)), uint16(len(pieces))), piece...)
		if len(pieces) > 1 {
			m.Header.Set("Nats-Batch-Id", batch)
			if m.Header.Set("Nats-Batch-Sequence", strconv.Itoa(i+1)); i == len(pieces)-1 {
				m.Header.Set("Nats-Batch-Commit", "1")
			}
		}
		reply, err := conn.RequestMsgWithContext(ctx, m)
		if err == nil && len(reply.Data) > 0 { // as it is for the last piece, and for a refusal
			err = json.Unmarshal(reply.Data, &ack)
		}
		if err != nil {
			return 0, err
		} else if ack.Error != nil {
			return 0, ack.Error
		}
	}
	if ack.Sequence == 0 {
		return 0, jetstream.ErrInvalidJSAck
	}
	return ack.Sequence, nil
}

// Barrier appends an empty entry. A replica that has applied it has every write that was
// acknowledged before the call. Extent could not promise that: it may be a deposed leader's.
func (l *Log) Barrier(ctx context.Context) (uint64, error) { return l.Append(ctx, NewID(), nil) }

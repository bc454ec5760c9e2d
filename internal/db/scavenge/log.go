package scavenge

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/batchrepr"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A log is what can be read of a write-ahead log.
type log struct {
	name    string
	batches [][]byte
	holes   []pebble.SeqNum // of each batch that follows damage
	torn    bool            // something unreadable follows the last batch
}

// A log is a run of chunks, each with a header: checksum (4 bytes), length of
// the payload (2), type (1), number of the log (4) and, in the later types, an
// offset (8). A batch is one whole chunk, or a first, any number of middle ones,
// and a last. See Pebble's package record.
const (
	shortHeaderSize, longHeaderSize = 11, 19
	shortTypes, longTypes           = 5, 9 // where the four kinds start
)

const (
	wholeChunk = iota
	firstChunk
	middleChunk
	lastChunk
)

// readLog looks for a chunk at every byte that is not in one, so damage costs
// only the batches that it touches.
func readLog(fs vfs.FS, dir string, number uint64) (*log, error) {
	l := &log{name: fileName(number, ".log")}
	file, err := fs.Open(fs.PathJoin(dir, l.name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readAll(file)
	if err != nil {
		return nil, err
	}
	var batch []byte // nil unless one has begun
	var start, end int
	for at := 0; at < len(data); {
		kind, payload, size := chunk(data[at:], uint32(number))
		if size == 0 {
			batch, at = nil, at+1
			continue
		}
		if kind == wholeChunk || kind == firstChunk {
			batch, start = []byte{}, at
		}
		if at += size; batch == nil {
			continue
		}
		if batch = append(batch, payload...); kind == firstChunk || kind == middleChunk {
			continue
		}
		if header, ok := batchrepr.ReadHeader(batch); ok {
			if start-end >= longHeaderSize { // less is the padding that ends a block
				l.holes = append(l.holes, header.SeqNum)
			}
			l.batches, end = append(l.batches, batch), at
		}
		batch = nil
	}
	// A log that was closed ends in an empty chunk, without a checksum, of the next log.
	rest := bytes.TrimLeft(data[end:], "\x00")
	l.torn = len(rest) > 0 && !bytes.Equal(rest, binary.LittleEndian.AppendUint32([]byte{shortTypes}, uint32(number)+1))
	return l, nil
}

// chunk parses the chunk at the start of data. Its size is 0 unless it is intact.
func chunk(data []byte, number uint32) (kind byte, payload []byte, size int) {
	if len(data) < shortHeaderSize || data[6] < shortTypes || data[6] > longTypes+lastChunk || binary.LittleEndian.Uint32(data[7:]) != number {
		return 0, nil, 0
	}
	kind, headerSize := data[6]-shortTypes, shortHeaderSize
	if data[6] >= longTypes {
		kind, headerSize = data[6]-longTypes, longHeaderSize
	}
	size = headerSize + int(binary.LittleEndian.Uint16(data[4:]))
	if size > len(data) || masked(crc32.Checksum(data[6:size], castagnoli)) != binary.LittleEndian.Uint32(data) {
		return 0, nil, 0
	}
	return kind, data[headerSize:size], size
}

// holds reports whether the write with a sequence number is in the log.
func (l *log) holds(seq pebble.SeqNum) bool {
	for _, batch := range l.batches {
		if h, _ := batchrepr.ReadHeader(batch); h.SeqNum <= seq && seq < h.SeqNum+pebble.SeqNum(h.Count) {
			return true
		}
	}
	return false
}

// add takes in the writes of a log.
func (f *Folder) add(l *log) {
	for _, batch := range l.batches {
		writes := batchrepr.Read(batch)
		for seq := batchrepr.ReadSeqNum(batch); ; seq++ {
			kind, key, value, ok, err := writes.Next()
			if !ok || err != nil {
				break
			}
			if kind == pebble.InternalKeyKindRangeDelete {
				f.deletions = append(f.deletions, span{key, value, seq})
			} else {
				f.logged = append(f.logged, Version{Key: key, Value: value, Seq: seq, Deleted: deletes(kind)})
			}
		}
	}
	if f.LogHoles = append(f.LogHoles, l.holes...); len(l.holes) > 0 {
		f.report("the log %s is damaged", l.name)
	}
	if f.TornLog = f.TornLog || l.torn; l.torn {
		f.report("the log %s ends in damage, or in a write that a crash cut short", l.name)
	}
}

func deletes(kind pebble.InternalKeyKind) bool {
	return kind != pebble.InternalKeyKindSet && kind != pebble.InternalKeyKindSetWithDelete
}

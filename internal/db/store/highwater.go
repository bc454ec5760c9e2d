package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/zeebo/xxh3"
)

// A mark is a commit that is known to be durable, with enough of its header to
// tell what a damaged store has lost.
type mark struct {
	commit        uint64
	graphs, pairs int
	generation    uint64
}

func newMark(commit uint64, m Meta) mark { return mark{commit, m.Graphs, m.Pairs, m.Generation} }

// A highWater is the file that holds the last mark, open for writing.
//
// A mark is written after its commit has been synced and before that is
// acknowledged. So it is never ahead of a sound store, and it needs no sync of
// its own: a killed process leaves it exact, and a power cut leaves it at worst
// behind.
//
// The file has two slots, a page apart. Commits write the first, and Close the
// second. Neither is written unless the other is durable, so a torn write leaves
// one of them whole.
type highWater struct {
	file             vfs.File
	current, settled mark
}

const (
	currentSlot = 0
	settledSlot = 4 << 10
	slotSize    = 40
)

func (m mark) encode() []byte {
	slot := make([]byte, 0, slotSize)
	for _, n := range []uint64{m.commit, uint64(m.graphs), uint64(m.pairs), m.generation} {
		slot = binary.BigEndian.AppendUint64(slot, n)
	}
	return binary.BigEndian.AppendUint64(slot, xxh3.Hash(slot))
}

// readSlot returns nil if the slot is damaged.
func readSlot(file vfs.File, at int64) (*mark, error) {
	slot := make([]byte, slotSize)
	if n, err := file.ReadAt(slot, at); n < slotSize && !errors.Is(err, io.EOF) {
		return nil, err
	}
	field := func(i int) uint64 { return binary.BigEndian.Uint64(slot[8*i:]) }
	if field(4) != xxh3.Hash(slot[:slotSize-8]) {
		return nil, nil
	}
	return &mark{field(0), int(field(1)), int(field(2)), field(3)}, nil
}

// readHighWater returns the last mark that can be read.
func readHighWater(f folder) (mark, error) {
	file, err := f.fs.Open(f.join(highWaterName))
	if errors.Is(err, os.ErrNotExist) {
		return mark{}, corrupt("its file %s is missing", highWaterName)
	}
	if err != nil {
		return mark{}, classify(err)
	}
	defer file.Close()
	for _, at := range []int64{currentSlot, settledSlot} {
		switch m, err := readSlot(file, at); {
		case err != nil:
			return mark{}, classify(err)
		case m != nil:
			return *m, nil
		}
	}
	return mark{}, corrupt("its file %s is damaged", highWaterName)
}

// createHighWater makes the file anew. Nothing may depend on it until that has succeeded.
func createHighWater(f folder, m mark) (*highWater, error) {
	file, err := f.fs.Create(f.join(highWaterName), vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	h := &highWater{file, m, m}
	if err := cmp.Or(h.write(m, currentSlot), h.write(m, settledSlot), file.Sync(), f.sync()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return h, nil
}

// openHighWater opens the file of a store that has reached the given mark. It
// mends a slot that is damaged.
func openHighWater(f folder, m mark) (*highWater, error) {
	file, err := f.fs.OpenReadWrite(f.join(highWaterName), vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	h := &highWater{file: file}
	if err := h.mend(m); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return h, nil
}

func (h *highWater) mend(m mark) error {
	settled, err := readSlot(h.file, settledSlot)
	if err == nil {
		err = h.file.Sync()
	}
	if err != nil {
		return err
	}
	if settled == nil { // then the other slot is whole
		settled = &m
		if err := cmp.Or(h.write(m, settledSlot), h.file.Sync()); err != nil {
			return err
		}
	}
	h.settled = *settled
	return h.raise(m)
}

func (h *highWater) write(m mark, at int64) error {
	_, err := h.file.WriteAt(m.encode(), at)
	return err
}

// raise records a commit that is durable.
func (h *highWater) raise(m mark) error {
	h.current = m
	return h.write(m, currentSlot)
}

// settle makes the last mark durable in both slots.
func (h *highWater) settle() error {
	if h.current == h.settled {
		return nil
	}
	if err := h.file.Sync(); err != nil {
		return err
	}
	return cmp.Or(h.write(h.current, settledSlot), h.file.Sync())
}

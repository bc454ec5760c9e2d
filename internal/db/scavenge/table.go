package scavenge

import (
	"context"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// A table is the intact blocks of a table file.
type table struct {
	number    uint64
	file      vfs.File
	blocks    []dataBlock
	deletions []span
	gaps      []span
	newest    pebble.SeqNum // of the writes in its blocks
	damage    string        // if any, as the rest of a sentence
}

type dataBlock struct {
	handle block.Handle
	keys   span
}

// openTable reads a table through once. Its gaps lie within the given bounds.
func openTable(ctx context.Context, fs vfs.FS, dir string, number uint64, bounds span) (*table, error) {
	file, err := fs.Open(fs.PathJoin(dir, tableName(number)))
	if err != nil {
		return nil, err
	}
	t := &table{number: number, file: file}
	if err := t.survey(ctx, bounds); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *table) survey(ctx context.Context, bounds span) error {
	handles, indexed := t.index(ctx)
	if !indexed {
		data, err := readAll(t.file)
		if err != nil {
			return err
		}
		handles, t.damage = findBlocks(data), "is cut short, or its index is damaged"
	}
	gap, inGap, ended, unreadable := bounds, false, indexed, 0
	for _, h := range handles {
		switch data := t.read(h); {
		case data == nil:
			inGap, unreadable = true, unreadable+1
		case hasColumns(data, dataColumns):
			versions := decodeVersions(data)
			if len(versions) == 0 {
				continue
			}
			keys := span{from: versions[0].Key, to: successor(versions[len(versions)-1].Key)}
			t.blocks = append(t.blocks, dataBlock{h, keys})
			for _, v := range versions {
				t.newest = max(t.newest, v.Seq)
			}
			if inGap {
				t.gaps = append(t.gaps, span{gap.from, successor(keys.from), gap.seq})
			}
			gap.from, inGap = keys.to, false
		case hasColumns(data, deletionColumns):
			t.deletions = decodeDeletions(data)
			fallthrough
		default:
			ended = true // data blocks come first
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if inGap || !ended {
		t.gaps = append(t.gaps, gap)
	}
	if unreadable > 0 {
		t.damage = fmt.Sprintf("has damage in %d of its %d blocks", unreadable, len(handles))
	}
	return nil
}

// index returns the places of the blocks that hold writes, if the table's own
// account of them is intact.
func (t *table) index(ctx context.Context) (handles []block.Handle, ok bool) {
	readable, err := sstable.NewSimpleReadable(borrowed{t.file})
	if err != nil {
		return nil, false
	}
	var opts pebble.Options
	opts.EnsureDefaults()
	reader, err := sstable.NewReader(ctx, readable, opts.MakeReaderOptions())
	if err != nil {
		return nil, false
	}
	defer reader.Close()
	layout, err := reader.Layout()
	if err != nil {
		return nil, false
	}
	if layout.RangeDel.Length > 0 {
		if t.read(layout.RangeDel) == nil {
			return nil, false
		}
		handles = append(handles, layout.RangeDel)
	}
	for _, h := range layout.Data {
		handles = append(handles, h.Handle)
	}
	return handles, true
}

// A borrowed file stays open when its reader is closed.
type borrowed struct{ vfs.File }

func (borrowed) Close() error { return nil }

// read returns a block, or nil if it is damaged or the disk cannot read it.
func (t *table) read(h block.Handle) []byte {
	sealed := make([]byte, h.Length+block.TrailerLen)
	if n, _ := t.file.ReadAt(sealed, int64(h.Offset)); n < len(sealed) {
		return nil
	}
	return unseal(sealed)
}

// extent returns the range of the keys that can be read.
func (t *table) extent() span {
	if len(t.blocks) == 0 {
		return span{to: []byte{}}
	}
	return span{from: t.blocks[0].keys.from, to: t.blocks[len(t.blocks)-1].keys.to}
}

func (t *table) close() { _ = t.file.Close() } // it was only read

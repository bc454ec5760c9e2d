package scavenge

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable/block"
	"github.com/cockroachdb/pebble/v2/sstable/colblk"
)

// unseal checks a block against its trailer, which is a byte for the kind of
// compression and a checksum, and returns it uncompressed, or nil.
func unseal(sealed []byte) []byte {
	n := len(sealed) - block.TrailerLen
	if masked(crc32.Checksum(sealed[:n+1], castagnoli)) != binary.LittleEndian.Uint32(sealed[n+1:]) || !isCompression(sealed[n]) {
		return nil
	}
	compression := block.CompressionIndicator(sealed[n])
	size, err := block.DecompressedLen(compression, sealed[:n])
	if err != nil {
		return nil
	}
	data := make([]byte, (size+7)&^7)[:size] // aligned, as the decoders of columns require
	if block.DecompressInto(compression, sealed[:n], data) != nil {
		return nil
	}
	return data
}

func isCompression(kind byte) bool {
	switch block.CompressionIndicator(kind) {
	case block.NoCompressionIndicator, block.SnappyCompressionIndicator, block.MinLZCompressionIndicator:
		return true
	}
	return false
}

// findBlocks finds the blocks of a table without its index. They lie end to
// end, and each ends where the checksum of the bytes so far comes next.
func findBlocks(data []byte) (handles []block.Handle) {
	var start, summed int
	var crc uint32
	for at := 0; at+block.TrailerLen <= len(data); at++ {
		if !isCompression(data[at]) {
			continue
		}
		crc, summed = crc32.Update(crc, castagnoli, data[summed:at+1]), at+1
		if masked(crc) == binary.LittleEndian.Uint32(data[at+1:]) {
			handles = append(handles, block.Handle{Offset: uint64(start), Length: uint64(at - start)})
			start = at + block.TrailerLen
			crc, summed, at = 0, start, start-1
		}
	}
	return handles
}

// The columns of the two kinds of block that hold writes, after a header of
// their own. See Pebble's package colblk.
const (
	customHeaderSize = 4

	keyColumn, trailerColumn, valueColumn, externalColumn = 0, 2, 4, 5
)

var (
	dataColumns = []colblk.DataType{colblk.DataTypePrefixBytes, colblk.DataTypeBytes, colblk.DataTypeUint,
		colblk.DataTypeBool, colblk.DataTypeBytes, colblk.DataTypeBool, colblk.DataTypeBool}
	deletionColumns = []colblk.DataType{colblk.DataTypeBytes, colblk.DataTypeUint, colblk.DataTypeUint,
		colblk.DataTypeBytes, colblk.DataTypeBytes}
)

func hasColumns(data []byte, columns []colblk.DataType) bool {
	if len(data) < int(colblk.HeaderSize(len(columns), customHeaderSize)) {
		return false
	}
	if h := colblk.DecodeHeader(data[customHeaderSize:]); h.Version != colblk.Version1 || int(h.Columns) != len(columns) {
		return false
	}
	d := colblk.DecodeBlock(data, customHeaderSize)
	for i, kind := range columns {
		if d.DataType(i) != kind {
			return false
		}
	}
	return true
}

// decodeVersions returns the writes in a data block. It leaves out those whose
// values are kept elsewhere, each of which follows a newer write to its key.
func decodeVersions(data []byte) []Version {
	d := colblk.DecodeBlock(data, customHeaderSize)
	keys, trailers, values, external := d.PrefixBytes(keyColumn), d.Uints(trailerColumn), d.RawBytes(valueColumn), d.Bitmap(externalColumn)
	versions := make([]Version, 0, d.Rows())
	for i := range d.Rows() {
		if trailer := pebble.InternalKeyTrailer(trailers.At(i)); !external.At(i) {
			versions = append(versions, Version{Key: keys.At(i), Value: values.At(i), Seq: trailer.SeqNum(), Deleted: deletes(trailer.Kind())})
		}
	}
	return versions
}

// decodeDeletions returns the ranges in a block of range deletions, each with its
// newest sequence number. The block has a row for each boundary between ranges,
// with the place of the first trailer of the range that starts there.
func decodeDeletions(data []byte) (deletions []span) {
	d, n := colblk.DecodeBlock(data, customHeaderSize), int(binary.LittleEndian.Uint32(data))
	bounds := colblk.DecodeColumn(&d, 0, n, colblk.DataTypeBytes, colblk.DecodeRawBytes)
	firsts := colblk.DecodeColumn(&d, 1, n, colblk.DataTypeUint, colblk.DecodeUnsafeUints)
	for i := range n - 1 {
		if first := firsts.At(i); first < firsts.At(i+1) {
			trailer := pebble.InternalKeyTrailer(d.Uints(trailerColumn).At(int(first)))
			deletions = append(deletions, span{bounds.At(i), bounds.At(i + 1), trailer.SeqNum()})
		}
	}
	return deletions
}

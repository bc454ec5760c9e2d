package store

import "encoding/binary"

// The disk format, version 2.
//
// A database is a folder. The file SIMDB holds the line "simdb format 2", and an
// upgrade renames SIMDB.next over it. While a database or a copy is being made,
// that file is called SIMDB.new or SIMDB.backup, and the folder holds nothing of
// value. LOCK carries the advisory lock. HIGHWATER has a slot at bytes 0 and 4096,
// each of five numbers: a commit; the graphs, pairs and generation after it; and
// the XXH3 hash of those four. The other files are Pebble's, in its format
// "TableFormatV6", with the default ordering of keys.
//
// Every graph has a serial number, counted from 1 and never used twice, so that
// a load appends to each family of keys but one. Every model has a generation,
// counted from 1. Numbers in keys and slots are 8 bytes, big-endian. A value in
// brackets is a msgpack array.
//
//	key                     value
//	"a" number              in a replica of a cluster, what it has applied of its log: see package replica
//	"c" 0 page              which rows of the page are in its columns: see column.Header
//	"c" 1 page field        nothing: says that the page has a chunk of the field
//	"c" 2 length field page the field's values in the page: see column.Chunk
//	"e" generation serial   the embedding of a graph that is in no segment: see encoder.Model.Embed
//	"h" serial              nothing: marks a graph that was held out of the model's training
//	"i" id                  [serial, nodes, edges, digest of the content]
//	"l"                     varints: sealed, next id, builds, vacuumed, the number of segments, and the
//	                        id, end and rows of each: see Manifest
//	"m"                     [next serial, graphs, nodes, edges, pairs, generation, own pairs,
//	                         map of the settings that are not zero]: see Meta
//	"m" commit              nothing: there for 0 and for the last commit, counted from 1
//	"n" number              the model, in pieces numbered from 0: see encoder.Model.MarshalBinary
//	"p" serial serial       [kind, lower, upper, computed], or nothing: a pair has its
//	                        value under one order of its graphs, and an empty key under the other;
//	                        in a computed pair, the second was picked as a neighbour of the first
//	"r" serial              [id, graph, map of properties]: see graph.Graph.MarshalBinary
//	"s" serial              graph.Record.Source, unless it is empty
//	"t" number              a bit for each of 32768 serial numbers, lowest first: set if its
//	                        record was deleted, until a segment is written without it
//	"x" id number           a page of a segment: see package segment
//
// Page n has the serial numbers from 4096 n to 4096 n + 4095. In the keys of the
// columns, 0, 1 and 2 are single bytes, and the length of a field is a varint.
//
// The digest is the 64-bit XXH3 hash of the graph and the properties, as they
// stand in the record, followed by the source. Embeddings of any generation but
// the one in "m" are leftovers of an interrupted training, and are ignored. So are
// all embeddings, those of the segments too, while "m" has the setting "unembedded".
//
// Version 1 has no HIGHWATER, numbered commits, columns or segments. In place of the map,
// its header ends in: normal form, WL format, node label, edge label, as drawn. Like any
// store without the key "l", it has an embedding for every record, and also:
//
//	"w" serial              the WL index entry: see index.NewEntry
const (
	markFamily      = 'a'
	columnFamily    = 'c'
	embeddingFamily = 'e'
	heldOutFamily   = 'h'
	idFamily        = 'i'
	manifestFamily  = 'l'
	metaFamily      = 'm'
	modelFamily     = 'n'
	pairFamily      = 'p'
	recordFamily    = 'r'
	sourceFamily    = 's'
	tombstoneFamily = 't'
	entryFamily     = 'w'
	segmentFamily   = 'x'
)

// key returns a family's letter followed by numbers.
func key(family byte, numbers ...uint64) []byte {
	k := append(make([]byte, 0, 17), family)
	for _, n := range numbers {
		k = binary.BigEndian.AppendUint64(k, n)
	}
	return k
}

func idKey(id string) []byte { return append(key(idFamily), id...) }

// lastNumber returns the number that ends a key, or 0 if it is too short.
func lastNumber(k []byte) uint64 {
	if len(k) < 8 {
		return 0
	}
	return binary.BigEndian.Uint64(k[len(k)-8:])
}

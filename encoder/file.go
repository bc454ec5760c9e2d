package encoder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/vmihailenco/msgpack/v5"

	"example.com/simdb/encoder/internal/network"
	"example.com/simdb/graph"
)

// Errors of [Decode].
var (
	ErrCorrupt     = errors.New("not a simdb model, or a damaged one")
	ErrNewerFormat = errors.New("the model was written by a newer version of simdb")
)

// A model file is
//
//	magic     "simdb model\n"
//	version   uint32
//	body      msgpack values, see below
//	checksum  uint32, the CRC-32C of all that precedes it
//
// with integers in little-endian order. The body is the kind of label, the
// architecture, the arrays of node labels and of edge labels, and then, for the
// teacher and for the student, an array of the numbers of its design and a byte
// string of its weights as little-endian float32.
//
// The order of the weights, the inputs of the networks and the stored form of
// an embedding are part of the format: a golden test holds them still.
const (
	magic         = "simdb model\n"
	formatVersion = 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// MarshalBinary returns m as the bytes of a model file.
func (m *Model) MarshalBinary() ([]byte, error) {
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(magic), formatVersion))
	e := msgpack.NewEncoder(file)
	e.UseCompactInts(true)
	err := e.EncodeMulti(int(m.kind), string(m.architecture), m.vocabulary.NodeLabels, m.vocabulary.EdgeLabels)
	for _, net := range []network.Trained{m.teacher, m.student} {
		weights, packErr := binary.Append(nil, binary.LittleEndian, net.Weights)
		err = errors.Join(err, packErr, e.EncodeMulti(net.Design.Numbers(), weights))
	}
	if err != nil {
		return nil, err
	}
	return binary.LittleEndian.AppendUint32(file.Bytes(), crc32.Checksum(file.Bytes(), castagnoli)), nil
}

// Decode returns the model in a model file. It keeps no reference to data.
func Decode(data []byte) (*Model, error) {
	const header = len(magic) + 4
	if len(data) < header+4 || string(data[:len(magic)]) != magic {
		return nil, ErrCorrupt
	}
	end := len(data) - 4
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, fmt.Errorf("%w: the checksum is wrong", ErrCorrupt)
	}
	if version := binary.LittleEndian.Uint32(data[len(magic):]); version > formatVersion {
		return nil, fmt.Errorf("%w: its format is %d, and this one reads up to %d", ErrNewerFormat, version, formatVersion)
	}
	body := bytes.NewReader(data[header:end])
	d := &decoder{body: body, values: msgpack.NewDecoder(body)}
	kind, architecture := d.number(), Architecture(d.bytes())
	m := &Model{kind: graph.PairKind(kind), architecture: architecture}
	m.vocabulary = network.NewVocabulary(d.labels(), d.labels())
	m.teacher, m.student = d.network(m.vocabulary), d.network(m.vocabulary)
	d.check(kind == int(graph.Distance) || kind == int(graph.Similarity), "the kind of label is unknown")
	d.check(architecture == Default || architecture == Paper, "the architecture is unknown")
	d.check(body.Len() == 0, "bytes are left over")
	if d.err != nil {
		return nil, fmt.Errorf("%w: %v", ErrCorrupt, d.err)
	}
	return m, nil
}

// A decoder reads the body value by value, so that it can check every length
// before it allocates. After its first error it returns zero values.
type decoder struct {
	body   *bytes.Reader
	values *msgpack.Decoder
	err    error
}

func (d *decoder) check(ok bool, problem string) bool {
	if !ok && d.err == nil {
		d.err = errors.New(problem)
	}
	return d.err == nil
}

func (d *decoder) read(decode func() (int, error)) (n int) {
	if d.err == nil {
		n, d.err = decode()
	}
	return n
}

func (d *decoder) number() int { return d.read(d.values.DecodeInt) }

func (d *decoder) length(decode func() (int, error), limit int) int {
	if n := d.read(decode); d.check(n <= limit, "a length is too large") {
		return max(n, 0) // nil has length −1
	}
	return 0
}

func (d *decoder) bytes() []byte {
	data := make([]byte, d.length(d.values.DecodeBytesLen, d.body.Len()))
	if d.err == nil {
		d.err = d.values.ReadFull(data)
	}
	return data
}

func (d *decoder) labels() []string {
	labels := make([]string, d.length(d.values.DecodeArrayLen, network.MaxLabels))
	for i := range labels {
		labels[i] = string(d.bytes())
	}
	return labels
}

func (d *decoder) network(vocabulary *network.Vocabulary) (net network.Trained) {
	numbers := make([]int, d.length(d.values.DecodeArrayLen, 256))
	for i := range numbers {
		numbers[i] = d.number()
	}
	packed := d.bytes()
	var design network.Design
	if d.err == nil {
		design, d.err = network.DesignOf(numbers)
	}
	if d.err != nil {
		return net
	}
	net.Network = network.New(design, vocabulary)
	if !d.check(len(packed) == 4*net.Layout.Size(), "the weights do not fit the design") {
		return net
	}
	net.Weights = make([]float32, net.Layout.Size())
	for i := range net.Weights {
		w := math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
		d.check(w-w == 0, "a weight is not a finite number")
		net.Weights[i] = w
	}
	return net
}

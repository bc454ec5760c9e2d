package network

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/vmihailenco/msgpack/v5"

	"example.com/simdb/graph"
	"example.com/simdb/internal/base/wire"
	"example.com/simdb/internal/encoder/calibration"
	"example.com/simdb/internal/graph/shape"
)

// A Model is a teacher, its student and the labels that they know.
type Model struct {
	Kind             graph.PairKind
	Architecture     string
	Costs            Costs
	Vocabulary       *Vocabulary
	Teacher, Student Trained

	// Matching holds the numbers of a teacher of package matching, if one taught the student.
	// Teacher then only gave the student its start.
	Matching []float32

	Calibration *calibration.Calibration // if it is not nil, the student can guide a search
	Unhelpful   bool                     // a refined search is to do without the student
}

// The names of the architectures.
const (
	DefaultArchitecture = ""
	PaperArchitecture   = "paper"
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
// That is version 1, which is still written if it can hold the model. In version 2
// the shape of the graphs follows the labels: 1 if they are directed or else 0, and
// a byte string of float64, which is empty or has the spread of vectors and their centre.
// Then come the text of the [Costs], and a byte string of their three float64.
//
// Version 3 has three more values after the student: 1 if it is unhelpful or else 0, and two
// byte strings, which are empty or hold the fields of its [Quantiser] and of its calibration.
// If there is a matching teacher, a byte string of its numbers, as float32, ends the body.
//
// The order of the weights, the inputs of the networks and the stored form of
// an embedding are part of the format: a golden test holds them still.
const (
	magic         = "simdb model\n"
	formatVersion = 3
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// MarshalBinary returns m as the bytes of a model file.
func (m *Model) MarshalBinary() ([]byte, error) {
	version := uint32(1)
	if m.Vocabulary.Shape != (shape.Shape{}) || m.Costs != (Costs{}) {
		version = 2
	}
	if m.Student.Binned || m.Unhelpful {
		version = 3
	}
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(magic), version))
	e := msgpack.NewEncoder(file)
	e.UseCompactInts(true)
	err := e.EncodeMulti(int(m.Kind), m.Architecture, m.Vocabulary.NodeLabels, m.Vocabulary.EdgeLabels)
	if version >= 2 {
		err = errors.Join(err, m.Vocabulary.writeShape(e), m.Costs.write(e))
	}
	for _, net := range []Trained{m.Teacher, m.Student} {
		weights, packErr := binary.Append(nil, binary.LittleEndian, net.Weights)
		err = errors.Join(err, packErr, e.EncodeMulti(net.Design.Numbers(), weights))
	}
	if version >= 3 {
		err = errors.Join(err, m.writeUse(e), m.writeMatching(e))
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
	version := binary.LittleEndian.Uint32(data[len(magic):])
	if version > formatVersion {
		return nil, fmt.Errorf("%w: its format is %d, and this one reads up to %d", ErrNewerFormat, version, formatVersion)
	}
	m, err := readModel(new(wire.NewMsgpack(data[header:end])), version)
	if err != nil {
		return nil, fmt.Errorf("%w: %v", ErrCorrupt, err)
	}
	return m, nil
}

var errMalformed = errors.New("a value is cut short, too long or of the wrong type")

func readModel(r *wire.Msgpack, version uint32) (_ *Model, err error) {
	kind, architecture := r.Int(), r.Text()
	nodeLabels, edgeLabels := readArray(r, MaxLabels, r.Text), readArray(r, MaxLabels, r.Text)
	m := &Model{Kind: graph.PairKind(kind), Architecture: architecture, Vocabulary: NewVocabulary(nodeLabels, edgeLabels)}
	if version >= 2 {
		m.Vocabulary.readShape(r)
		m.Costs = readCosts(r)
	}
	if m.Teacher, err = readNetwork(r, m.Vocabulary); err != nil {
		return nil, err
	}
	if m.Student, err = readNetwork(r, m.Vocabulary); err != nil {
		return nil, err
	}
	if version >= 3 {
		m.readUse(r)
		m.readMatching(r)
	}
	switch {
	case r.Failed():
		return nil, errMalformed
	case kind != int(graph.Distance) && kind != int(graph.Similarity):
		return nil, errors.New("the kind of label is unknown")
	case architecture != DefaultArchitecture && architecture != PaperArchitecture:
		return nil, errors.New("the architecture is unknown")
	case r.Len() > 0:
		return nil, errors.New("bytes are left over")
	}
	return m, nil
}

// writeUse writes what a search needs to use the student.
func (m *Model) writeUse(e *msgpack.Encoder) error {
	unhelpful := 0
	if m.Unhelpful {
		unhelpful = 1
	}
	return e.EncodeMulti(unhelpful, packOptional(m.Student.Quantiser), packOptional(m.Calibration))
}

func (m *Model) readUse(r *wire.Msgpack) {
	unhelpful := r.Int()
	m.Unhelpful, m.Student.Quantiser, m.Calibration = unhelpful == 1, readOptional[Quantiser](r), readOptional[calibration.Calibration](r)
	r.Require(unhelpful == 0 || m.Unhelpful)
	r.Require(m.Student.Quantiser == nil || m.Student.Binned && m.Student.Quantiser.valid())
	r.Require(m.Calibration == nil || m.Student.Quantiser != nil && m.Calibration.Valid())
}

func packOptional[T Quantiser | calibration.Calibration](value *T) []byte {
	packed := []byte{}
	if value != nil {
		packed, _ = binary.Append(packed, binary.LittleEndian, value) // never fails
	}
	return packed
}

func readOptional[T Quantiser | calibration.Calibration](r *wire.Msgpack) *T {
	packed, value := r.Bytes(), new(T)
	if len(packed) == 0 {
		return nil
	}
	n, err := binary.Decode(packed, binary.LittleEndian, value)
	r.Require(err == nil && n == len(packed))
	return value
}

func (m *Model) writeMatching(e *msgpack.Encoder) error {
	if m.Matching == nil {
		return nil
	}
	packed, _ := binary.Append(nil, binary.LittleEndian, m.Matching) // never fails
	return e.EncodeBytes(packed)
}

func (m *Model) readMatching(r *wire.Msgpack) {
	if r.Len() > 0 {
		packed := r.Bytes()
		m.Matching = make([]float32, len(packed)/4)
		n, err := binary.Decode(packed, binary.LittleEndian, m.Matching)
		r.Require(err == nil && n == len(packed) && m.Kind == graph.Distance)
	}
}

func (v *Vocabulary) writeShape(e *msgpack.Encoder) error {
	directed, scale := 0, []byte{}
	if v.Directed {
		directed = 1
	}
	if v.Dim > 0 {
		scale, _ = binary.Append(nil, binary.LittleEndian, append([]float64{v.Spread}, v.Centre...)) // never fails
	}
	return e.EncodeMulti(directed, scale)
}

func (v *Vocabulary) readShape(r *wire.Msgpack) {
	directed, scale := r.Int(), r.Bytes()
	r.Require((directed == 0 || directed == 1) && len(scale)%8 == 0)
	if v.Directed = directed == 1; len(scale) < 8 {
		return
	}
	numbers := make([]float64, len(scale)/8)
	for i := range numbers {
		x := math.Float64frombits(binary.LittleEndian.Uint64(scale[8*i:]))
		numbers[i] = x
		r.Require(!math.IsNaN(x) && !math.IsInf(x, 0))
	}
	v.Spread, v.Centre, v.Dim = numbers[0], numbers[1:], len(numbers)-1
	r.Require(v.Spread > 0)
}

func readArray[T int | string](r *wire.Msgpack, limit int, element func() T) []T {
	n := r.Array()
	r.Require(n <= limit)
	array := make([]T, min(n, limit))
	for i := range array {
		array[i] = element()
	}
	return array
}

func readNetwork(r *wire.Msgpack, vocabulary *Vocabulary) (net Trained, _ error) {
	numbers, packed := readArray(r, 256, r.Int), r.Bytes()
	if r.Failed() {
		return net, errMalformed
	}
	design, err := DesignOf(numbers)
	if err != nil {
		return net, err
	}
	net.Network = New(design, vocabulary)
	if len(packed) != 4*net.Layout.Size() {
		return net, errors.New("the weights do not fit the design")
	}
	net.Weights = make([]float32, net.Layout.Size())
	for i := range net.Weights {
		w := math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
		if w-w != 0 {
			return net, errors.New("a weight is not a finite number")
		}
		net.Weights[i] = w
	}
	return net, nil
}

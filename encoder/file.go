package encoder

import (
	"fmt"

	"example.com/simdb/internal/encoder/network"
)

// Errors of [Decode].
var (
	ErrCorrupt     = network.ErrCorrupt
	ErrNewerFormat = network.ErrNewerFormat
)

// MarshalBinary returns m as the bytes of a model file, which is versioned and checksummed.
func (m *Model) MarshalBinary() ([]byte, error) { return m.parts().MarshalBinary() }

// Decode returns the model in a model file. It keeps no reference to data.
func Decode(data []byte) (*Model, error) {
	parts, err := network.Decode(data)
	if err != nil {
		return nil, err
	}
	m := (*Model)(parts.Handle())
	if _, err := m.matchingTeacher(); err != nil {
		return nil, fmt.Errorf("%w: %v", ErrCorrupt, err)
	}
	return m, nil
}

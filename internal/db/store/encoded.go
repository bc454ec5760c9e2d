package store

// An Encoded record is what the indexes are made of, as it is stored.
type Encoded struct {
	Serial    uint64
	ID        string
	Graph     []byte // in its binary form
	Source    []byte
	Embedding []byte // if it has one outside the segments
}

// Encoded calls use with each record whose serial number is at least from and below
// to. Its bytes last only for the call.
func (s *Snapshot) Encoded(from, to uint64, use func(Encoded) error) error {
	sources, err := newCursor(s.pebble, key(sourceFamily, from), key(sourceFamily, to))
	if err != nil {
		return err
	}
	defer sources.Close()
	embeddings, err := newCursor(s.pebble, key(embeddingFamily, s.meta.Generation, from), key(embeddingFamily, s.meta.Generation, to))
	if err != nil {
		return err
	}
	defer embeddings.Close()
	var r Encoded
	return scan(s.pebble, key(recordFamily, from), key(recordFamily, to), func(k, value []byte) error {
		r.Serial = lastNumber(k)
		err := unpack("record", value, 3, func(u *unpacker) { r.ID, r.Graph = u.string(), u.bytes() })
		if err == nil {
			r.Source, err = sources.at(r.Serial)
		}
		if err == nil {
			r.Embedding, err = embeddings.at(r.Serial)
		}
		if err != nil {
			return err
		}
		return use(r)
	})
}

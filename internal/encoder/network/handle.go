package network

// A Handle is a model with no exported field. The public encoder.Model is defined as
// one, so that plans can convert it back and programs cannot.
type Handle struct{ model Model }

// Handle returns a copy of m that shares its networks.
func (m *Model) Handle() *Handle { return &Handle{*m} }

// Model returns the model, which must not be changed.
func (h *Handle) Model() *Model { return &h.model }

// A Query is a graph as the student's head takes it. The public encoder.Scorer is defined
// as one, so that a plan can make that from an embedding which it already has.
type Query struct {
	model  *Model
	values []float32
	size   Size
}

// Query returns that of a stored embedding, whose graph has so many nodes.
func (m *Model) Query(stored []byte, nodes int) *Query {
	values := make([]float32, m.Student.EmbeddingWidth())
	return &Query{m, values, Size{Nodes: int32(nodes), Edges: m.Student.Load(values, stored)}}
}

// Parts returns the model of q, and the graph's embedding and size.
func (q *Query) Parts() (*Model, []float32, Size) { return q.model, q.values, q.size }

package network

// A Handle is a model with no exported field. The public encoder.Model is defined as
// one, so that plans can convert it back and programs cannot.
type Handle struct{ model Model }

// Handle returns a copy of m that shares its networks.
func (m *Model) Handle() *Handle { return &Handle{*m} }

// Model returns the model, which must not be changed.
func (h *Handle) Model() *Model { return &h.model }

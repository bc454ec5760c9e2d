package layout

// A CisTrans says that A and D lie on the same side of the double bond B=C, or
// on opposite sides. A is a neighbour of B, and D of C.
type CisTrans struct {
	A, B, C, D int
	Cis        bool
}

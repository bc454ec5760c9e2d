package smarts

import (
	"strings"

	"example.com/simdb/internal/similarity/subgraph"
)

// A table is the truth table of a condition on a bond. For each of the slopes level, up
// and down, it has a byte of the orders that hold off a ring, and one of those on a ring.
type table uint64

const (
	level table = 0x1f1f << (16 * iota)
	up
	down

	always   = level | up | down
	onRing   = always & 0xff00ff00ff00
	anywhere = always / subgraph.AnyBond // times an order

	implicit = anywhere * table(subgraph.SingleBond|subgraph.AromaticBond)
)

const bondSymbols = `-=#:~@/\`

var bondTables = [len(bondSymbols)]table{
	anywhere * table(subgraph.SingleBond), anywhere * table(subgraph.DoubleBond), anywhere * table(subgraph.TripleBond),
	anywhere * table(subgraph.AromaticBond), always, onRing, implicit & up, implicit & down,
}

// reversed returns the table of the bond as seen from its other end.
func (t table) reversed() table { return t&level | t&up<<16 | t&down>>16 }

// orders returns those that hold under some slope.
func (t table) orders() (chain, ring subgraph.Orders) {
	t |= t>>16 | t>>32
	return subgraph.Orders(t & 0xff), subgraph.Orders(t >> 8 & 0xff)
}

// bond reads a condition on a bond, and reports whether one was written.
func (p *parser) bond() (_ table, stated bool) {
	starts := func() bool { return strings.IndexByte(bondSymbols, p.peek()) >= 0 }
	if !starts() && p.peek() != '!' {
		return implicit, false
	}
	primitive := func() table {
		if !starts() {
			p.unexpected("a bond")
			return 0
		}
		t := bondTables[strings.IndexByte(bondSymbols, p.peek())]
		if p.at++; t&level == 0 && p.take("?") {
			t |= implicit & level
		}
		return t
	}
	return (&logic[table]{starts, primitive, combineTables}).expression(p, 0), true
}

func combineTables(op subgraph.Op, args ...table) table {
	t := args[0]
	for _, arg := range args[1:] {
		if op == subgraph.And {
			t &= arg
		} else {
			t |= arg
		}
	}
	if op == subgraph.Not {
		return always &^ t
	}
	return t
}

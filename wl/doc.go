// Package wl is the Weisfeiler-Lehman subtree relabelling and what is built on
// it: the [Histogram] that simdb indexes, and the subtree kernel of
// Shervashidze and Borgwardt (NIPS 2009). Of the public packages it imports only graph.
//
// In round 0 a node's colour stands for its label. In each later round it
// stands for its former colour together with the multiset of its neighbours'
// former colours, each with the label of the edge that leads there. Graphs with
// equal colours need not be isomorphic: decalin and bicyclopentyl have the same.
//
// In a directed graph each edge counts at both of its ends, and leaving, entering
// and looping are told apart. Node vectors play no part.
package wl

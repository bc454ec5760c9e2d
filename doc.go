// Package simdb is an embedded database for graph similarity search. It stores
// molecules or any other labelled graphs in a folder, and answers which of them
// are nearest to a query by graph edit distance, how far they are, and what
// differs.
//
//	mols, err := simdb.Open("molecules.db", nil)
//	defer mols.Close()
//	report, err := mols.Load(ctx, "drugs.sdf.gz", nil)
//	trained, err := mols.Train(ctx, nil)
//	result, err := mols.Search(ctx, g, &simdb.SearchOptions{K: 10})
//
// The graphs of a database are all directed or all undirected, and their nodes may
// have vectors. Inserting, deleting or relabelling a node or an edge costs 1, unless
// a call gives other [similarity.Costs]. The similarity of two graphs is
// exp(−2·distance / (n₁ + n₂)).
//
// A search has up to three stages. An index of Weisfeiler-Lehman histograms
// picks a shortlist; a small network, which [DB.Train] distils from a larger
// one, reranks it; and a solver proves the distances of the best. Training is
// optional: without it the second stage is left out.
//
// A [Request] is a question as a plain value, for code that should work on any
// [Searcher]: a database, a [Merge] of several, or one that is reached over a wire.
//
// Options may be nil, and their zero value is the default, except where they say
// that a field must be set. Every method is safe for concurrent use, and every write
// that returns nil survives a power cut. The package never prints. Progress callbacks
// run on the goroutine of the call, unless their documentation says otherwise.
//
// Graphs and records are in package graph, file formats in graph/graphio, and
// edit paths in package similarity.
package simdb

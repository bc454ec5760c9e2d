// Package encoder learns to estimate the similarity of two graphs from a small
// embedding of each, after "Slow Learning and Fast Inference" (Qin et al.,
// NeurIPS 2021). [Train] fits a teacher to labelled pairs, and distils from it a
// student whose embeddings can be stored: [Model.Embed] makes them, and a
// [Scorer] compares a query with thousands of them in a fraction of a
// millisecond.
//
// Of simdb's public packages it imports similarity, wl and graph.
package encoder

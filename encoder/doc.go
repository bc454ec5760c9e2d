// Package encoder learns to estimate the similarity of two graphs from a small
// embedding of each, after "Slow Learning and Fast Inference" (Qin et al.,
// NeurIPS 2021). [Train] fits a teacher to labelled pairs, and distils from it a
// student whose embeddings can be stored: [Model.Embed] makes them, and
// [Model.StudentScores] gives the similarities that a search computes from them.
//
// Of simdb's public packages it imports similarity, wl and graph.
package encoder

// Package hook lets package cluster call into package simdb, which so need not export for
// good what no other program should use.
package hook

// Cluster is set by package simdb. Its methods name types of that package, so their
// interface cannot be declared below it: see internal/cluster/engine.
var Cluster any

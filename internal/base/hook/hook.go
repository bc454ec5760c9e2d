// Package hook lets package cluster call into packages simdb and graphio, which so need not export for
// good what no other program should use.
package hook

// Cluster is set by package simdb, and Parsing by graphio. Their methods name types of those
// packages, so their interfaces cannot be declared below them: see internal/cluster/engine.
var Cluster, Parsing any

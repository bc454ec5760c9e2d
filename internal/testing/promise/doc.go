// Package promise has no code. Its tests hold the project to what it has
// promised: the direction of imports, the exported API, the input that is
// accepted, and the disk format.
//
// The API is listed in testdata/api.txt, which may grow, and its plumbing in
// testdata/plumbing.txt, which may not.
package promise

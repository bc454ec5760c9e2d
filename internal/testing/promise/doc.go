// Package promise has no code. Its tests hold the project to what it has
// promised: the direction of imports, the exported API, and the disk format.
package promise

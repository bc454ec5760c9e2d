package store

import "fmt"

// A format is a version of the disk format, which keys.go describes.
type format int

const (
	formatFirst format = iota + 1

	// formatNumbered numbers the commits, keeps a high-water mark of them,
	// stores settings by name, and has columns. Records are as they were, and an old
	// header is read until the next commit replaces it.
	formatNumbered

	formatNewest = format(len(upgrades) - 1)
)

// upgrades has, for each format, the parts of the step to it from the one before.
//
// The file SIMDB names the new format only once its step is durable. Until then
// the database is of the old one, so at every point of a step it must be one
// that the old format's version can read and write, and from which the step can
// start again.
var upgrades = [...][]func(*Store) error{
	formatFirst:    nil,
	formatNumbered: {(*Store).addColumns, (*Store).numberCommits},
}

// IsOutdated reports whether the folder at path holds a database that its next writer will upgrade.
func IsOutdated(path string) bool {
	f, err := locate(path)
	if err != nil {
		return false
	}
	version, _ := f.inspect()
	return version >= formatFirst && version < formatNewest
}

// upgrade brings a store that is open for writing to the newest format.
func (s *Store) upgrade() error {
	for s.format < formatNewest {
		next := s.format + 1
		var err error
		for i := 0; i < len(upgrades[next]) && err == nil; i++ {
			err = upgrades[next][i](s)
		}
		if err == nil {
			err = classify(s.folder.setFormat(next))
		}
		if err != nil {
			return fmt.Errorf("upgrade to format %d: %w", next, err)
		}
		s.format = next
	}
	return nil
}

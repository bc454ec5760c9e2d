package store

import (
	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/internal/db/scavenge"
)

// Pebble takes damage in a log or in its manifest for the end of that file, and
// opens what is left without a word. Two things show such a loss.
//
// Commit n writes the key "m" n and deletes "m" n-1, and the first also writes
// "m" 0, which stays. So a whole store has just two such keys. If commits are
// missing from the middle of its history, the key of the one before them is
// still there, or else "m" 0 is not.
//
// If they are missing from the end, the last key is below the high-water mark.

func commitKey(n uint64) []byte { return key(metaFamily, n) }

func isCommitKey(k []byte) bool { return len(k) > 1 && k[0] == metaFamily }

// apply is the one place where writes are acknowledged. The batch leaves the
// store with the given counts.
func (s *Store) apply(b *pebble.Batch, meta Meta) error {
	if s.highWater != nil {
		s.fuse.Blow(number(b, s.commits+1))
	}
	s.written.Add(int64(b.Len()))
	if s.fuse.Blow(b.Commit(pebble.Sync)); s.highWater != nil {
		s.fuse.Try(func() error { return s.highWater.raise(newMark(s.commits+1, meta)) })
	}
	if err := s.failure(); err != nil {
		return err
	}
	s.meta = meta
	s.commits++
	return nil
}

// number makes a batch the nth commit. Each key is set once, so a single
// deletion can cancel it and leave no tombstone in the tables.
func number(b *pebble.Batch, n uint64) error {
	if err := b.Set(commitKey(n), nil, nil); err != nil {
		return err
	}
	if n == 1 {
		return b.Set(commitKey(0), nil, nil)
	}
	return b.SingleDelete(commitKey(n-1), nil)
}

// commitKeys returns the numbers of the commit keys, rising.
func commitKeys(r pebble.Reader) (numbers []uint64, err error) {
	err = scan(r, commitKey(0), key(metaFamily+1), func(k, _ []byte) error {
		numbers = append(numbers, lastNumber(k))
		return nil
	})
	return numbers, err
}

// numberCommits ends the step to formatNumbered. The format before ignores both
// the keys and the file.
func (s *Store) numberCommits() error {
	numbers, err := commitKeys(s.pebble)
	if err != nil {
		return err
	}
	if len(numbers) == 0 { // else an interrupted attempt has written them
		b := s.pebble.NewBatch()
		defer b.Close()
		s.fuse.Blow(number(b, 1))
		if err := s.apply(b, s.meta); err != nil {
			return err
		}
		numbers = []uint64{0, 1}
	}
	s.commits = numbers[len(numbers)-1]
	s.highWater, err = createHighWater(s.folder, newMark(s.commits, s.meta))
	return classify(err)
}

// verifyHistory fails if Pebble has recovered less than is known to have been
// written. Otherwise it notes the number of the last commit.
func (s *Store) verifyHistory() error {
	if s.format < formatNumbered {
		return s.auditFiles()
	}
	reached, err := readHighWater(s.folder)
	if err != nil {
		return err
	}
	switch numbers, err := commitKeys(s.pebble); {
	case err != nil:
		return err
	case len(numbers) == 0:
		return corrupt("none of its %d commits can be read: its log or its manifest is damaged", reached.commit)
	case len(numbers) != 2 || numbers[0] != 0:
		return corrupt("commits are missing from the middle of its history: a log or its manifest is damaged")
	case numbers[1] < reached.commit:
		return corrupt("it had %d graphs at commit %d, but only %d commits can be read: its log or its manifest is damaged",
			reached.graphs, reached.commit, numbers[1])
	default:
		s.commits = numbers[1]
		return nil
	}
}

// auditFiles is what can be done for a store that kept no account of its commits.
func (s *Store) auditFiles() error {
	loss, err := scavenge.Audit(s.folder.fs, s.folder.path, scavenge.TablesOf(s.pebble), key(metaFamily))
	if loss != "" {
		return corrupt("%s", loss)
	}
	return classify(err)
}

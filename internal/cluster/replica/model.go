package replica

import (
	"cmp"
	"context"

	"example.com/simdb/internal/cluster/engine"
)

// A Model tells the model of a group from another.
type Model struct {
	Epoch      int // rises with each import and removal
	Generation int // as one database counts them; 0 for no model
	Digest     uint64
}

// before is a total order, so all groups end with one model, in whatever order they are sent them.
func (m Model) before(other Model) bool {
	return cmp.Or(cmp.Compare(m.Epoch, other.Epoch), cmp.Compare(m.Generation, other.Generation), cmp.Compare(m.Digest, other.Digest)) < 0
}

// switchModel is a commit of its own. After a crash it is made again, to the same effect.
// A new model is live at once, and the graphs are embedded beside the log, which so does not wait for that.
func (r *Replica) switchModel(ctx context.Context, e *Entry) (err error) {
	r.stopEmbedding()
	if e.ModelFile == nil {
		err = r.DB.RemoveModel(ctx, nil)
	} else {
		err = engine.Replica.Install(ctx, r.DB, e.ModelFile, e.HeldOut)
	}
	r.startEmbedding(ctx)
	return err
}

// startEmbedding stores the embeddings that the model lacks, if any. A failure ends Follow.
func (r *Replica) startEmbedding(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	done, fail := make(chan struct{}), r.fail
	r.stopEmbedding = func() { cancel(); <-done }
	r.change(func() { r.state.Embedding = true })
	go func() {
		defer close(done)
		if err := engine.Replica.Embed(ctx, r.DB); err == nil {
			r.change(func() { r.state.Embedding = false })
		} else if ctx.Err() == nil {
			fail(err)
		}
	}()
}

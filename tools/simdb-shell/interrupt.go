package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

var errInterrupted = errors.New("interrupted")

// terminations are the signals, other than Ctrl-C, that tell the shell to leave.
func terminations() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return []os.Signal{syscall.SIGTERM}
	}
	return []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
}

// untilSignal returns a context that the first of the signals ends. A second one
// ends the program, unless it is held.
func untilSignal(signals ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// hold keeps signals from ending the program. They still end contexts.
func hold(signals ...os.Signal) (release func()) {
	unread := make(chan os.Signal, 1)
	signal.Notify(unread, signals...)
	return func() { signal.Stop(unread) }
}

// await returns the result of a call that takes no context, unless ctx ends
// first. The call is then left to finish alone.
func await[T any](ctx context.Context, call func() (T, error)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, errInterrupted
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, errInterrupted
	}
}

// copyUntil copies what draw writes to w, until ctx ends. It does not wait for
// the picture in hand: draw learns of the end from its next write.
func copyUntil(ctx context.Context, w io.Writer, draw func(io.Writer) error) error {
	from, to := io.Pipe()
	defer from.Close()
	defer context.AfterFunc(ctx, func() { to.CloseWithError(ctx.Err()) })()
	go func() { to.CloseWithError(draw(to)) }()
	_, err := io.Copy(w, from)
	return err
}

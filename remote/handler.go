package remote

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"example.com/simdb"
	"example.com/simdb/internal/remote/page"
)

// Options say whom a [Handler] serves, and how much. A limit of 0 is its default.
type Options struct {
	// Token must come with each request as a bearer token. By default it is $SIMDB_TOKEN.
	Token string
	// Hosts are the names by which a handler without a token may be asked, as behind a proxy
	// that knows its users. Without either, it answers only its own machine.
	Hosts []string
	// ReadOnly refuses every write, whatever the Searcher allows.
	ReadOnly bool
	// Logger, if not nil, gets a line for each request, with neither its content nor its token.
	Logger *slog.Logger

	// MaxBody limits the bytes of a request, and those that the files in it unpack to: 64 MiB.
	MaxBody int64
	// MaxUpload limits those of the file that goes beside one, also once unpacked: 16 GiB.
	MaxUpload int64
	// MaxHits limits k, and the hits of one query: 10,000.
	MaxHits int
	// MaxTime limits the time of a request that is no job: 10 minutes.
	MaxTime time.Duration
	// MaxRequests and MaxJobs limit how many run at once: 128 and 4.
	MaxRequests, MaxJobs int
}

const tokenVariable = "SIMDB_TOKEN"

// A Handler serves a Searcher over HTTP. Below a prefix, mount it with [http.StripPrefix].
type Handler struct {
	searcher simdb.Searcher
	options  Options
	mux      *http.ServeMux
	metrics  *metrics
	jobs     jobs
	slots    chan struct{} // one for each request that is running

	life    context.Context // ends with Close
	end     context.CancelCauseFunc
	mu      sync.RWMutex // keeps work from starting while Close waits
	working sync.WaitGroup
}

// NewHandler returns a handler that asks s. The options may be nil.
func NewHandler(s simdb.Searcher, opts *Options) *Handler {
	o := *cmp.Or(opts, new(Options))
	o.Token = cmp.Or(o.Token, os.Getenv(tokenVariable))
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	o.MaxBody, o.MaxUpload = min(orDefault(o.MaxBody, 64<<20), 1<<60), min(orDefault(o.MaxUpload, 16<<30), 1<<60) // whose sum must fit
	o.MaxHits, o.MaxTime = orDefault(o.MaxHits, 10_000), orDefault(o.MaxTime, 10*time.Minute)
	o.MaxRequests, o.MaxJobs = orDefault(o.MaxRequests, 128), orDefault(o.MaxJobs, 4)

	h := &Handler{searcher: s, options: o, mux: http.NewServeMux(), slots: make(chan struct{}, o.MaxRequests)}
	h.life, h.end = context.WithCancelCause(context.Background())
	h.metrics = newMetrics(h)
	for _, r := range routes {
		h.mux.HandleFunc(r.method+" "+r.path, func(w http.ResponseWriter, req *http.Request) { h.serve(r, w, req) })
	}
	h.mux.HandleFunc("GET /v1/openapi.json", serveOpenAPI)
	h.mux.HandleFunc("GET /v1/do", func(w http.ResponseWriter, _ *http.Request) { // or the page would look for such a file
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, `POST a request here, such as {"stats":true}`, http.StatusMethodNotAllowed)
	})
	h.mux.Handle("GET /", page.Handler())
	return h
}

func orDefault[N ~int | ~int64](limit, usual N) N { return cmp.Or(max(limit, 0), usual) }

// ServeHTTP answers a request.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	h.mux.ServeHTTP(w, r)
}

// Close cancels the requests and jobs that are running, and waits for them. Later requests are
// refused. It leaves the Searcher open, and returns nil.
func (h *Handler) Close() error {
	h.mu.Lock()
	h.end(errStopping)
	h.mu.Unlock()
	h.working.Wait()
	return nil
}

// A route is a part of the protocol.
type route struct {
	method, path, name, summary string
	answer                      func(*exchange) error
}

var routes = []route{
	{"POST", "/v1/do", "do", "Answer a request, with rows or with a file.", (*exchange).do},
	{"GET", "/v1/jobs", "jobs", "List the jobs that are running, and the last that have ended.", (*exchange).listJobs},
	{"GET", "/v1/jobs/{id}", "job", "Give the state of a job.", (*exchange).showJob},
	{"GET", "/v1/jobs/{id}/rows", "follow", "Give the rows of a job from its start, and follow it to its end.", (*exchange).followJob},
	{"DELETE", "/v1/jobs/{id}", "cancel", "Cancel a job, and wait for its end.", (*exchange).cancelJob},
	{"GET", "/healthz", "healthz", "Answer 200 while the database does. It needs no token.", (*exchange).health},
	{"GET", "/metrics", "metrics", "Give the metrics, for Prometheus.", (*exchange).serveMetrics},
}

// An exchange is one request over HTTP, and its answer.
type exchange struct {
	*Handler
	searcher simdb.Searcher // the handler's, or one around it

	http *http.Request
	body io.Reader // of that
	ctx  context.Context
	out  *stream
	kind string // for the log and the metrics
}

func (h *Handler) serve(route route, w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.life, cancel)()
	x := &exchange{Handler: h, searcher: h.searcher, http: r, body: r.Body, ctx: ctx, out: newStream(h.life, w), kind: route.name}
	defer x.out.release()

	err := h.begin()
	if err == nil {
		defer h.working.Done()
		if route.name != "healthz" {
			err = x.admit()
		}
	}
	if err == nil {
		err = causeOf(h.life, route.answer(x))
	}
	status, whole := x.out.finish(err, r.Body)
	took := time.Since(start)
	h.metrics.observe(x.kind, status, took)
	level := slog.LevelInfo
	if status == http.StatusInternalServerError {
		level = slog.LevelError
		h.options.Logger.ErrorContext(ctx, "the database failed", "error", err)
	} else if route.name == "healthz" || route.name == "metrics" {
		level = slog.LevelDebug
	}
	h.options.Logger.LogAttrs(ctx, level, "request", slog.String("kind", x.kind), slog.Int("status", status),
		slog.Float64("seconds", took.Seconds()), slog.Int64("bytes", x.out.sent), slog.String("peer", r.RemoteAddr))
	if !whole {
		panic(http.ErrAbortHandler) // net/http's way to break off a download, so that a part does not look whole
	}
}

// begin counts work that Close must wait for, unless that has been called.
func (h *Handler) begin() error {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.life.Err() != nil {
		return errStopping
	}
	h.working.Add(1)
	return nil
}

// causeOf returns why ctx has ended in place of an error that may only follow from that.
func causeOf(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (x *exchange) health() error {
	for _, err := range x.searcher.Do(x.ctx, simdb.Request{ReadOptions: true}) {
		if err != nil {
			return simdb.ErrClosed // and no more, to a caller without a token
		}
	}
	return nil
}

package remote

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/simdb"
)

// metrics are those of one handler, in a registry of its own.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	database *prometheus.GaugeVec
}

func newMetrics(h *Handler) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "simdb_requests_total", Help: "Requests, by kind and outcome."}, []string{"kind", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "simdb_request_duration_seconds", Help: "The time of a request, to its last row.", Buckets: prometheus.ExponentialBuckets(0.00025, 3, 14),
		}, []string{"kind"}),
		database: prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "simdb_stored", Help: "What the database holds: graphs, pairs and disk_bytes."}, []string{"what"}),
	}
	gauge := func(name, help string, value func() int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	m.registry.MustRegister(m.requests, m.seconds, m.database,
		gauge("simdb_requests_in_flight", "Requests that are running.", func() int { return len(h.slots) }),
		gauge("simdb_jobs_in_flight", "Jobs that are running.", func() int { return running(h.jobs.all()) }),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) observe(kind string, status int, took time.Duration) {
	m.requests.WithLabelValues(kind, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(kind).Observe(took.Seconds())
}

func (x *exchange) serveMetrics() error {
	for row := range x.searcher.Do(x.ctx, simdb.Request{Stats: true}) { // the rest are of use even if it fails
		if s := row.Stats; s != nil {
			for what, n := range map[string]int64{"graphs": int64(s.Graphs), "pairs": int64(s.Pairs), "disk_bytes": s.DiskBytes} {
				x.metrics.database.WithLabelValues(what).Set(float64(n))
			}
		}
	}
	x.out.taken = true
	promhttp.HandlerFor(x.metrics.registry, promhttp.HandlerOpts{}).ServeHTTP(x.out.w, x.http)
	return nil
}

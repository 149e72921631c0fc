package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
	"github.com/tenaz-go/tenaz/golden/interop/peers"
)

const projectsPerPage = 100

// workload is a batch of calls that tenaz and some peers make by turns.
type workload struct {
	name                     string
	call                     func(context.Context, rivals.Client) error
	rounds, goroutines, each int
	format                   string
	figure                   func(perCall time.Duration) float64
	against                  []opponent
}

type opponent struct {
	rivals.Rival
	target target
}

var workloads = []workload{
	{
		name: "Small keyed POST", call: createOrder, rounds: 31, goroutines: 1, each: 2000,
		format: "%.1f µs", figure: func(d time.Duration) float64 { return d.Seconds() * 1e6 },
		against: []opponent{
			{rivals.NetHTTP, atMost(1.1)}, {rivals.Retryable, noTarget}, {rivals.OapiCodegen, noTarget}, {rivals.Ogen, noTarget},
		},
	},
	{
		name: "GET of 100 objects", call: listProjects, rounds: 41, goroutines: 1, each: 20,
		format: "%.2f ms", figure: func(d time.Duration) float64 { return d.Seconds() * 1e3 },
		against: []opponent{{rivals.OapiCodegen, atMost(0.45)}, {rivals.Ogen, noTarget}},
	},
	{
		name: "64 goroutines", call: createOrder, rounds: 15, goroutines: 64, each: 50,
		format: "%.0f calls/s", figure: func(d time.Duration) float64 { return 1 / d.Seconds() },
		against: []opponent{
			{rivals.NetHTTP, atLeast(1)}, {rivals.Retryable, atLeast(1)}, {rivals.OapiCodegen, atLeast(1)}, {rivals.Ogen, atLeast(1)},
			{rivals.PooledNetHTTP, noTarget},
		},
	},
}

func createOrder(ctx context.Context, c rivals.Client) error {
	return c.CreateOrder(ctx, rivals.Order{Item: "kettle"})
}

func listProjects(ctx context.Context, c rivals.Client) error {
	count, err := c.ListProjects(ctx)
	if err == nil && count != projectsPerPage {
		return fmt.Errorf("decoded %d projects", count)
	}
	return err
}

// canned answers with ready bytes, so that the server adds little to each call.
func canned(body []byte) http.HandlerFunc {
	length := strconv.Itoa(len(body))
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the client reports any failure
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(body)
	}
}

func calls(ctx context.Context, _ *workshop) error {
	projects, err := peers.Projects(projectsPerPage)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("POST /orders", canned([]byte(`{"id":"7","item":"kettle","quantity":1}`)))
	routes.Handle("GET /projects", canned(projects))
	server := httptest.NewServer(routes)
	defer server.Close()

	ratioHeader("Work, and peer", "tenaz", "Peer")
	for _, load := range workloads {
		var batches []func() (figures, error)
		for _, rival := range append([]opponent{{Rival: rivals.Tenaz}}, load.against...) {
			client, err := rival.Connect(rivals.Setup{BaseURL: server.URL})
			if err != nil {
				return err
			}
			batches = append(batches, func() (figures, error) { return load.batch(ctx, client) })
		}
		results, err := byTurns(load.rounds, batches...)
		if err != nil {
			return err
		}
		for i, peer := range load.against {
			ratioRow(load.name+", "+peer.Name, load.format, results[0][load.name], results[1+i][load.name], peer.target)
		}
	}
	return nil
}

func (load workload) batch(ctx context.Context, client rivals.Client) (figures, error) {
	runtime.GC() // each rival pays for its own garbage
	var group errgroup.Group
	start := time.Now()
	for range load.goroutines {
		group.Go(func() error {
			for range load.each {
				if err := load.call(ctx, client); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return figures{load.name: load.figure(time.Since(start) / time.Duration(load.goroutines*load.each))}, err
}

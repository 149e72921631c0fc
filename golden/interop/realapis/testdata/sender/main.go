// Sender uploads a file to lakeFS under a name, and prints its progress. It is
// killed once that reaches a number of bytes.
//
//	sender URL JOURNAL FILE BYTES
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

func main() {
	limit, err := strconv.ParseInt(os.Args[4], 10, 64)
	check(err)
	j, err := journal.Open(os.Args[2])
	check(err)
	local := &http.Client{Transport: &http.Transport{DialContext: dialLoopback}}
	client, err := api.New(os.Args[1], api.WithJWTToken("token"), runtime.WithJournal(j, "lab"),
		runtime.WithHTTPClient(local), runtime.WithOtherOrigins(local),
		runtime.WithRetry(runtime.Retry{Attempts: 8, BaseDelay: 10 * time.Millisecond}))
	check(err)
	progress := runtime.WithProgress(func(done, _ int64) {
		if fmt.Println(done); done >= limit {
			check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
	})
	_, err = client.CreatePresignMultipartUploadResumable("lake", "main", &api.CreatePresignMultipartUploadParams{Path: "film"}).
		SendFile(context.Background(), os.Args[3], runtime.Once("film"), progress)
	check(err)
}

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if host, _, _ := net.SplitHostPort(address); !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("%s is not on this machine", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

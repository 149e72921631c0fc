// Command example shows generated clients at work against servers that fail on
// purpose. The servers run in the same process, on loopback.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "example:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) error {
	return placeOrder(ctx, out)
}

//go:build !unix

package main

import "os"

// peakBytes is not known here, so the memory ratios print as NaN.
func peakBytes(*os.ProcessState) int64 { return 0 }

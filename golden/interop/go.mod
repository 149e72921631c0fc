module github.com/tenaz-go/tenaz/golden/interop

go 1.26.0

require (
	github.com/tenaz-go/tenaz v0.0.0
	github.com/tus/tusd/v2 v2.9.1
	golang.org/x/exp v0.0.0-20250106191152-7588d65b2ba8
)

require github.com/go-json-experiment/json v1.27.2 // indirect

replace github.com/tenaz-go/tenaz => ../..

module github.com/tenaz-go/tenaz/golden/interop

go 1.26.0

require github.com/tenaz-go/tenaz v0.0.0

replace github.com/tenaz-go/tenaz => ../..

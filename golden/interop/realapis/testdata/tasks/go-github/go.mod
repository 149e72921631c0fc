module driver

go 1.26.0

require github.com/google/go-github/v93 v93.0.0

require github.com/google/go-querystring v1.2.0 // indirect

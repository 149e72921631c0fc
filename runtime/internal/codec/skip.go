//go:build !goexperiment.jsonv2 || go1.27

package codec

import "errors"

// errSkip has json/v2 treat a value as if no function had been given for it.
var errSkip = errors.ErrUnsupported

//go:build goexperiment.jsonv2 && !go1.27

package codec

import "encoding/json/v2"

// Go 1.26's own json/v2 has another word for it.
var errSkip = json.SkipFunc

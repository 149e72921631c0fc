// Package tenaz holds the source of the runtime, for the generator to copy into
// modules that vendor it. Clients link to package runtime, and never to this one.
package tenaz

import "embed"

// Source holds the folder runtime and the file LICENSE.
//
//go:embed runtime LICENSE
var Source embed.FS

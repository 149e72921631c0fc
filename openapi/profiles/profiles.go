// Package profiles holds what vendors document of their servers and leave out of
// their OpenAPI. Each profile is an overlay in a file of its own, NAME.yaml.
package profiles

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// None is the name that asks for no profile.
const None = "none"

// Names lists the profiles, in order.
func Names() []string {
	names, _ := fs.Glob(files, "*.yaml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Read returns the text of a profile, and its path in tenaz's source.
func Read(name string) (path string, text []byte, err error) {
	if text, err = files.ReadFile(name + ".yaml"); err != nil {
		return "", nil, fmt.Errorf("there is no profile %q; the known ones are %s, and %s asks for no profile", name, strings.Join(Names(), ", "), None)
	}
	return "openapi/profiles/" + name + ".yaml", text, nil
}
